#include "analysis/tune/tune.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/tune/advice.h"
#include "analysis/tune/judge.h"
#include "analysis/tune/neighbours.h"
#include "analysis/tune/starting_choices.h"
#include "analysis/tune/tunable.h"
#include "base/text.h"
#include "experiment/caveats.h"
#include "experiment/engines/engine_config.h"
#include "experiment/running/key_runs.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

constexpr int kMostSearches = 2;

// Confirmations number their replications from here, so they share no random draws with a search.
constexpr int kFreshReplications = 1'000'000;

// Short runs get more replications, up to this many look-ups in a full trial: the narrower the
// intervals, the closer to a bound the winner can go.
constexpr double kLookupsInTrial = 1e6;
constexpr double kMostAddedReplications = 40;
constexpr double kFewestReplications = 3;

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

// A replay is searched on its first half, and confirmed on the rest.
Period searched_period(const Model& model) {
  const Period& whole = model.period;
  return model.has_independent_replications() ? whole : Period{whole.start, whole.length / 2};
}

Period confirming_period(const Model& model) {
  const Period& whole = model.period;
  const Time middle = searched_period(model).end();
  return model.has_independent_replications()
             ? whole
             : Period{middle, whole.end() - middle, whole.includes_end};
}

class Tuner {
 public:
  Tuner(const ScenarioSource& source, const TuneRequest& request, Inputs& inputs)
      : request_(&request),
        inputs_(&inputs),
        tuning_{.name = source.name,
                .policy = policy_to_tune(source.setting, request),
                .goal = request.goal},
        start_setting_(with_one_policy(source.setting, tuning_.policy)),
        start_(start_setting_, inputs),
        trials_(inputs, searched_period(start_.model), 0, request.threads, tuning_.search_cost),
        judge_(request.goal, guards(), start_.model.has_independent_replications() ? 1.25 : 1.5) {
    tuning_.is_replay = !start_.model.has_independent_replications();
    tuning_.search_period = trials_.period();
    tuning_.trade_off = trade_off_of(request.goal, has_writes(start_.model));
    size_trials();
    space_.emplace(
        source.setting, tuning_.policy, request, start_, trials_.period(),
        [&](const Setting& scenario) -> const Cell& {
          return trials_.measure(scenario, screening_);
        },
        inputs);
  }

  Tuning run() {
    const auto scorer = [&](std::span<const Choice> choices, Fidelity fidelity) {
      return score(choices, fidelity);
    };
    const std::vector<Choice> plain = starting_choices(*space_, request_->goal, start_, *inputs_);
    std::vector<Choice> starts = plain;
    const Judge at_first = judge_;
    for (int attempt = 1; attempt <= kMostSearches && !tuning_.succeeded; ++attempt) {
      Search search(space_->parameters(), scorer, starts);
      search.descend(attempt == 1 ? 8 : 2, [&](double share) {
        inputs_->progress().report(attempt == 1 ? "Searching" : "Searching with a wider margin",
                                   share);
      });
      search.tidy();
      if (search.best() == tuning_.winner) {  // A second confirmation could pass by luck.
        break;
      }
      const bool looked_feasible =
          score({&search.best(), 1}, Fidelity::full).front().violation() == 0;
      confirm(search.best());
      if (!looked_feasible) {
        break;
      }
      judge_.learn_from(tuning_.verdicts);
      starts = {search.best()};
    }
    if (!tuning_.succeeded) {
      judge_ = at_first;
      fall_back_on(plain);
    }
    explain();
    return std::move(tuning_);
  }

 private:
  // Also checks that the goal's groups and streams exist, and that the workload can tell its
  // metrics.
  std::vector<Bound> guards() const {
    std::vector<std::string> groups;
    for (const Catalog::Group& group : start_.model.workload.catalog().groups()) {
      groups.push_back(group.settings.name);
    }
    for (const Target& target : targets()) {
      target.require_among(groups, start_.model.workload.streams().names());
      if ((formulas()[target.metric].needs & Formula::kWrites) != 0 && !has_writes(start_.model)) {
        throw InputError(
            fmt::format("{} cannot be tuned for: the workload has no writes, so nothing can go "
                        "wrong. Add `writes` to the scenario, or replay a log of writes",
                        target.declared().name));
      }
    }
    return start_.model.workload.knows_writes() ? guards_for(request_->goal, groups)
                                                : std::vector<Bound>();
  }

  std::vector<Target> targets() const {
    std::vector<Target> targets{request_->goal.objective};
    for (const Bound& bound : request_->goal.bounds) {
      targets.push_back(bound.target);
    }
    return targets;
  }

  void size_trials() {
    const Cell& first = trials_.measure(start_setting_, 1);
    for (const Target& target : targets()) {
      if (!first.overloaded &&
          (!target.value_in(first) || target.row_in(first)["queries"].value == 0)) {
        throw InputError(
            fmt::format("{} has no value in this scenario, or no query to measure it on",
                        quote(target.name())));
      }
    }
    const double lookups = std::max(1.0, first.summary["lookups"].value.value_or(kLookupsInTrial));
    const double affordable =
        tuning_.is_replay
            ? 1
            : std::clamp(kLookupsInTrial / lookups, kFewestReplications, kMostAddedReplications);
    full_ =
        static_cast<int>(std::max(static_cast<double>(*start_.scenario.replications), affordable));
    screening_ = std::max(1, full_ / 4);
    tuning_.search_replications = full_;
  }

  std::vector<const Cell*> measure(std::span<const Choice> choices, Fidelity fidelity) {
    std::vector<Setting> scenarios;
    for (const Choice& choice : choices) {
      scenarios.push_back(space_->scenario(choice));
    }
    std::vector<const Cell*> cells = trials_.measure(scenarios, screening_);
    if (fidelity == Fidelity::full) {
      cells = trials_.measure(scenarios, full_);
      for (std::size_t i = 0; i < choices.size(); ++i) {
        tried_.emplace(choices[i], cells[i]);
      }
    }
    return cells;
  }

  std::vector<Score> score(std::span<const Choice> choices, Fidelity fidelity) {
    const Cell& start =
        trials_.measure(start_setting_, fidelity == Fidelity::full ? full_ : screening_);
    std::vector<Score> scores;
    for (const Cell* cell : measure(choices, fidelity)) {
      scores.push_back(judge_.score(*cell, start, fidelity));
    }
    return scores;
  }

  void confirm(const Choice& choice) {
    inputs_->progress().report("Confirming", 0);
    Trials fresh(*inputs_, confirming_period(start_.model),
                 ++tuning_.confirmations * kFreshReplications, request_->threads,
                 tuning_.search_cost);
    const std::vector<const Cell*> cells =
        fresh.measure(std::vector{start_setting_, space_->scenario(choice)},
                      tuning_.is_replay ? full_ : 3 * full_);
    tuning_.winner = choice;
    tuning_.start_cell = *cells[0];
    tuning_.winner_cell = *cells[1];
    tuning_.verdicts = judge_.verdicts(*cells[1], *cells[0]);
    tuning_.succeeded =
        !cells[1]->overloaded && std::ranges::all_of(tuning_.verdicts, &BoundVerdict::holds);
  }

  // A search can overfit the noise in its runs. The starting choices cannot, so they are tried
  // last.
  void fall_back_on(std::vector<Choice> plain) {
    std::ranges::stable_sort(plain, {}, [&](const Choice& choice) {
      return score({&choice, 1}, Fidelity::screening).front().cost;
    });
    const auto meets_bounds = [&](const Choice& choice) {
      return choice != tuning_.winner &&
             score({&choice, 1}, Fidelity::screening).front().violation() == 0 &&
             score({&choice, 1}, Fidelity::full).front().violation() == 0;
    };
    if (const auto choice = std::ranges::find_if(plain, meets_bounds); choice != plain.end()) {
      confirm(*choice);
    }
  }

  void explain() {
    tuning_.parameters = space_->parameters();
    tuning_.sensitivities = sensitivities_of(tuning_, [&](std::span<const Choice> choices) {
      return measure(choices, Fidelity::screening);
    });
    measure(scaled_winners(tuning_), Fidelity::full);
    const Choice shortest = space_->with_all(tuning_.winner, Parameter::Kind::freshness, 0);
    const Cell* uncached =
        tuning_.succeeded ? nullptr : measure({&shortest, 1}, Fidelity::full).front();
    const Cell& start = trials_.measure(start_setting_, full_);
    for (const auto& [choice, cell] : tried_) {
      tuning_.tried.push_back(
          {choice, *cell,
           std::ranges::all_of(judge_.verdicts(*cell, start), &BoundVerdict::holds)});
    }
    mark_frontier(tuning_);
    tuning_.start_labels = space_->start_labels();
    tuning_.notes = space_->notes();
    tuning_.scenario = space_->whole_scenario(tuning_.winner);
    tuning_.engine_settings = space_->engine_settings(tuning_.winner);
    if (uncached != nullptr) {
      tuning_.advice = advice_on(tuning_, *uncached);
    }
    const Variant winner(space_->scenario(tuning_.winner), *inputs_);
    Results results{.policies = {tuning_.policy}, .cells = {tuning_.winner_cell}};
    results.cells.front().policy = tuning_.policy;
    add_caveats(results, {&winner.model, 1});
    tuning_.warnings = results.warnings;
  }

  const TuneRequest* request_;
  Inputs* inputs_;
  Tuning tuning_;
  Setting start_setting_;
  Variant start_;
  Trials trials_;
  Judge judge_;
  std::optional<SearchSpace> space_;
  int screening_ = 1;  // Replications.
  int full_ = 1;
  std::map<Choice, const Cell*> tried_;
};

}  // namespace

Tuning tune(const ScenarioSource& source, const TuneRequest& request, Inputs& inputs) {
  ScenarioSource embedded = source;
  embed_engine_configs(embedded.setting);
  if (replays_keys(read_scenario(embedded.setting).replay, inputs)) {
    throw InputError(
        "a key trace has no lake to tune for; `lakesim replay --capacity A,B,C` compares sizes in "
        "one pass");
  }
  return Tuner(embedded, request, inputs).run();
}

}  // namespace lakesim
