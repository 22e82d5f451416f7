#include "analysis/tune/setup/problem.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/tune/space/space.h"
#include "base/text.h"
#include "experiment/caveats.h"
#include "experiment/engines/engine_config.h"
#include "experiment/running/key_runs.h"

namespace lakesim {
namespace {

// A log must hold a warm-up as long as the longest TTL, and then two halves in each of which
// entries reach that age more than twice.
constexpr int kTtlsInLog = 6;

std::string policy_to_tune(const Setting& source, const TuneRequest& request) {
  if (const Setting* sweep = source.find("sweep"); sweep != nullptr && !sweep->children.empty()) {
    throw InputError(
        sweep->location,
        fmt::format("tune takes one scenario, not a sweep; fix the value with --set {}=VALUE",
                    printable(sweep->children.front().name)));
  }
  const Scenario scenario = read_scenario(source);
  const std::vector<std::string> names = scenario.policy_names();
  if (request.policy) {
    return names[Reference{*request.policy, {"--policy"}}.index_in(names, "policy")];
  }
  const auto is_engines = [&](const Policy& policy) {
    return policy.preset && policy.preset->name == request.engine;
  };
  if (std::ranges::count_if(scenario.policies, is_engines) == 1) {
    return std::ranges::find_if(scenario.policies, is_engines)->name;
  }
  if (names.size() > 1) {
    throw InputError(printable(
        fmt::format("say with --policy which policy to start from: {}", fmt::join(names, ", "))));
  }
  return names.front();
}

void require_enough_log(const LogActivity& activity) {
  if (static_cast<double>(activity.queries) < kFewestLoggedQueries ||
      activity.length < kShortestLog) {
    throw InputError(fmt::format(
        "the log has {} in {}, which is too little to base settings on. It takes at least {} "
        "queries and {}, and a week or more shows the daily cycle and the rarer writes",
        counted(activity.queries, "query", "queries"), rounded(activity.length),
        kFewestLoggedQueries, rounded(kShortestLog)));
  }
}

// Makes each `tables` option at or below `setting` that names the group `old` name `groups`
// instead.
void replace_group(Setting& setting, const std::string& old,
                   const std::vector<std::string>& groups) {
  for (Setting& child : setting.children) {
    if (child.name != "tables") {
      replace_group(child, old, groups);
      continue;
    }
    if (child.kind == Setting::Kind::map) {  // A policy's rules for each group.
      if (const Setting* given = child.find(old)) {
        const Setting rules = *given;
        child.erase(old);
        std::ranges::for_each(groups, [&](const std::string& group) { child.put(group, rules); });
      }
      continue;
    }
    auto names = read_setting<std::vector<std::string>>(child);
    if (std::erase(names, old) > 0) {
      names.insert(names.end(), groups.begin(), groups.end());
      child = write_setting(names);
      child.name = "tables";
    }
  }
}

// A pattern of `match` that fits only this name.
std::string as_pattern(const std::string& table) {
  std::string pattern;
  for (const char letter : table) {
    if (std::string_view("\\*?[").find(letter) != std::string_view::npos) {
      pattern += '\\';
    }
    pattern += letter;
  }
  return pattern;
}

void add_classes(TuningProblem& problem, const Model& model) {
  const Catalog::Group& unclaimed = model.workload.catalog().groups().back();
  std::vector<std::string> names;
  std::size_t left = unclaimed.tables.count;
  for (const TunedClass& each : problem.classes) {
    Setting patterns = Setting::list();
    for (const std::string& table : each.tables) {
      patterns.children.push_back(Setting::of(as_pattern(table)));
    }
    problem.scenario.put_path("tables." + each.name + ".match", patterns);
    names.push_back(each.name);
    left -= each.tables.size();
  }
  if (left > 0) {
    names.push_back(unclaimed.settings.name);
  }
  for (const std::string_view part : {"queries", "writes", "policies"}) {
    if (Setting* named = problem.scenario.find(part)) {
      for (Setting& each : named->children) {
        replace_group(each, unclaimed.settings.name, names);
      }
    }
  }
}

// The tables that no group claims get a group of their own, so that they can be given a freshness.
void set_freshness(TuningProblem& problem, const Model& model, const TuneRequest& request) {
  const bool has_unclaimed =
      model.workload.catalog().groups().size() > model.scenario->tables.size();
  if (!request.fresh_within &&
      !(has_unclaimed && (request.is_of_logs || request.goal.is_default))) {
    return;
  }
  problem.fresh_within = request.fresh_within.value_or(kUsualFreshness);
  if (has_unclaimed) {
    problem.scenario.put_path(
        "tables." + model.workload.catalog().groups().back().settings.name + ".match",
        Setting::of("*"));
  }
  std::vector<Setting>& groups = problem.scenario.find("tables")->children;
  for (std::size_t i = request.fresh_within ? 0 : model.scenario->tables.size(); i < groups.size();
       ++i) {
    if (groups[i].find("fresh_within") == nullptr) {
      groups[i].put("fresh_within", write_setting(*problem.fresh_within));
    }
  }
}

void limit_ttls_and_warm_up(TuningProblem& problem, const Model& model,
                            const TuneRequest& request) {
  const Duration allowed = request.longest_ttl.value_or(kLongestTtlFromLog);
  const Duration testable = model.period.end() / kTtlsInLog;
  problem.is_limited_by_log = testable < allowed;
  const Duration longest = problem.is_limited_by_log ? round_time_up_to(testable) : allowed;
  problem.longest_ttl = longest;
  if (longest > model.period.start) {
    problem.scenario.put("warmup", write_setting(longest));
    if (model.scenario->duration) {
      problem.scenario.put("duration", write_setting(model.period.end() - longest));
    }
  }
}

// A user who pastes settings into each query cannot be asked to tell busy tables from quiet ones.
bool splits_by_reads(const TuneRequest& request) {
  return !request.engine || !engine_named(*request.engine).takes_settings_by_query;
}

}  // namespace

TuningProblem problem_of(const Setting& source, const TuneRequest& request, Inputs& inputs) {
  TuningProblem problem{.scenario = source, .longest_ttl = request.longest_ttl};
  embed_engine_configs(problem.scenario);
  if (replays_keys(read_scenario(problem.scenario).replay, inputs)) {
    throw InputError(
        "a key trace has no lake to tune for; `lakesim replay --capacity A,B,C` compares sizes in "
        "one pass");
  }
  problem.policy = policy_to_tune(problem.scenario, request);
  if (request.engine) {
    at_location({"--engine"}, "", [&] { engine_named(*request.engine); });
  }
  const Variant given(with_one_policy(problem.scenario, problem.policy), inputs);
  const Model& model = given.model;
  const LogActivity& activity = problem.activity = survey_logs(model);
  if (model.workload.trace() != nullptr) {
    if (model.scenario->queries.empty()) {
      require_enough_log(activity);
    }
    if (request.uses_classes()) {
      problem.classes = classes_of(model, activity, splits_by_reads(request));
    }
    if (!problem.classes.empty()) {
      add_classes(problem, model);
    }
    limit_ttls_and_warm_up(problem, model, request);
    problem.background = BackgroundRates::usual();
  }
  for (const Action action : all_of<Action>()) {
    problem.background[action] = request.background[action].value_or(problem.background[action]);
  }
  set_freshness(problem, model, request);
  return problem;
}

}  // namespace lakesim
