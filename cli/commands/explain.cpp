// lakesim explain: the timeline of one wrong query.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "base/enum_array.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "experiment/experiment.h"
#include "report/explain/incident_story.h"
#include "report/text/progress_bar.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// Silent losses come first: nothing else would tell of them.
constexpr std::array kOutcomesToExplain{Outcome::short_read, Outcome::mixed, Outcome::failed,
                                        Outcome::stale};

struct WantedIncident {
  std::optional<std::string> policy;
  std::optional<Outcome> outcome;
  std::optional<Cause> cause;

  bool takes(const Cell& cell) const { return !policy || cell.policy == *policy; }
  bool takes(const Incident& incident) const {
    return outcome.value_or(incident.outcome) == incident.outcome &&
           cause.value_or(incident.cause) == incident.cause;
  }
};

struct FoundIncident {
  const Cell* cell = nullptr;
  const Incident* incident = nullptr;

  double rate() const {
    constexpr EnumArray<Outcome, std::string_view> kColumns{
        {"correct_rate", "stale_query_rate", "short_read_rate", "mixed_read_rate", "failed_rate"}};
    return cell->summary.column(kColumns[incident->outcome]).value_or(0);
  }

  // The least is shown: by outcome, then where that is commonest, then the earliest.
  auto rank() const {
    return std::tuple(std::ranges::find(kOutcomesToExplain, incident->outcome), -rate(),
                      incident->arrived_at);
  }
};

// The other policies need not run, since each meets the same queries and writes. A sweep may name
// them, and so keeps them.
void keep_only_policy(Setting& scenario, const std::string& policy) {
  Reference{policy, {"--policy"}}.index_in(read_scenario(scenario).policy_names(), "policy");
  Setting* policies = scenario.find("policies");
  if (policies != nullptr && policies->find(policy) != nullptr && !scenario.find("sweep")) {
    std::erase_if(policies->children, [&](const Setting& one) { return one.name != policy; });
    scenario.erase("baseline");
    scenario.erase("expect");
  }
}

std::string where_it_happened(const Results& results, const FoundIncident& found) {
  std::string where = "Under policy " + quote(found.cell->policy);
  for (std::size_t i = 0; i < results.axes.size(); ++i) {
    where += fmt::format(", {} = {}", printable(results.axes[i]), printable(found.cell->point[i]));
  }
  return fmt::format("{}, {} of queries are {}. This is one of them.", where,
                     rounded(Share{found.rate()}), name_of(found.incident->outcome));
}

std::string why_none_is_shown(const Results& results, const WantedIncident& wanted) {
  const bool overloaded = std::ranges::any_of(
      results.cells, [&](const Cell& cell) { return wanted.takes(cell) && cell.overloaded; });
  return fmt::format("No measured query was {}{} under {}.{}",
                     wanted.outcome ? name_of(*wanted.outcome) : "wrong",
                     wanted.cause ? fmt::format(" because of {}", name_of(*wanted.cause)) : "",
                     wanted.policy ? "policy " + quote(*wanted.policy) : "any policy",
                     overloaded ? " A run was overloaded, and was stopped early."
                                : " A longer `duration` finds rarer ones.");
}

Status run_explain(const Arguments& arguments, const Registries& registries) {
  const WantedIncident wanted{arguments.get<std::string>("policy"),
                              arguments.get<Outcome>("outcome"), arguments.get<Cause>("cause")};
  if (wanted.outcome == Outcome::correct) {
    throw InputError("--outcome: only short, mixed, failed and stale queries are kept");
  }
  ScenarioSource source = scenario_from(arguments);
  if (wanted.policy) {
    keep_only_policy(source.setting, *wanted.policy);
  }
  std::optional<ProgressBar> bar(std::in_place, arguments.has("quiet"));
  Inputs inputs(registries, bar->progress());
  const Results results = run_experiment(source, inputs, {.threads = jobs_from(arguments)});
  bar.reset();
  if (!results.cells.front().knows.lake) {
    throw InputError("a key trace has no queries to explain");
  }

  std::vector<FoundIncident> found;
  std::set<std::pair<Outcome, Cause>> kinds;
  for (const Cell& cell : results.cells) {
    for (const Incident& incident : cell.incidents) {
      if (wanted.takes(cell)) {
        kinds.emplace(incident.outcome, incident.cause);
      }
      if (wanted.takes(cell) && wanted.takes(incident)) {
        found.push_back({&cell, &incident});
      }
    }
  }
  if (found.empty()) {
    fmt::print("{}", paragraph(why_none_is_shown(results, wanted)));
  } else {
    const FoundIncident shown = std::ranges::min(found, {}, &FoundIncident::rank);
    fmt::print("{}\n{}", paragraph(where_it_happened(results, shown)),
               plain_story(incident_story(*shown.incident, *shown.cell)));
    kinds.erase({shown.incident->outcome, shown.incident->cause});
  }
  fmt::print("{}", kinds.empty() ? "" : "\nAlso seen:\n");
  for (const auto& [outcome, cause] : kinds) {
    fmt::print("  --outcome {} --cause {}\n", name_of(outcome), name_of(cause));
  }
  return Status::success;
}

}  // namespace

Command explain_command() {
  std::vector<Flag> flags = with_common_flags(
      {{"policy", "NAME", "under this policy (default: where the outcome is commonest)"},
       {"outcome", "OUTCOME", "short, mixed, failed or stale (default: the first of these seen)"},
       {"cause", "CAUSE", "such as stale_length, mixed_versions or resumed_get"}});
  // It writes no folder.
  std::erase_if(flags, [](const Flag& flag) {
    return flag.name.starts_with("output") || flag.name == "no-plots";
  });
  return {.name = "explain",
          .operands = "SCENARIO",
          .summary = "Tell the timeline of one wrong query, and what would have prevented it",
          .flags = flags,
          .examples = {"lakesim explain glue-job",
                       "lakesim explain race-remedies --policy etag-check --outcome failed"},
          .run = run_explain};
}

}  // namespace lakesim
