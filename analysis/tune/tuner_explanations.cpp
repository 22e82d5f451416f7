// The part of Tuner that describes the winner and its surroundings, once it has been confirmed.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/tune/explain/advice.h"
#include "analysis/tune/tuner.h"
#include "experiment/caveats.h"

namespace lakesim {
namespace {

WorkloadExtent extent_of(const Model& model, const LogActivity& activity, const Cell& cell) {
  if (model.workload.trace() == nullptr) {
    return {.queries = std::llround(cell.summary["queries"].value.value_or(0) / cell.replications),
            .tables = model.workload.catalog().size(),
            .length = model.period.length};
  }
  WorkloadExtent extent{.queries = activity.queries, .length = activity.length};
  for (const auto& [id, table] : activity.tables) {
    extent.tables += table.reads > 0 ? 1 : 0;
    for (const std::int32_t writes : table.writes) {
      extent.writes += table.reads > 0 ? writes : 0;
    }
  }
  return extent;
}

}  // namespace

void Tuner::explain() {
  tuning_.parameters = space_->parameters();
  tuning_.start_labels = space_->start_labels();
  tuning_.notes = space_->notes();
  tuning_.scenario = space_->whole_scenario(tuning_.winner);
  tuning_.engine_settings = space_->engine_settings(tuning_.winner);
  if (const Duration warmup = tuning_.winner_cell.period.start;
      !tuning_.is_replay && warmup > start_.model.period.start) {
    tuning_.scenario.put("warmup", write_setting(warmup));
    tuning_.notes.push_back(
        fmt::format("The warm-up is lengthened to {}, so that the winner's caches have settled.",
                    rounded(warmup)));
  }
  const Variant winner(with_one_policy(tuning_.scenario, tuning_.problem.policy), *inputs_);
  tuning_.groups = settings_of_groups(winner.model, changes_.activity, tuning_.problem.classes);
  tuning_.extent = extent_of(start_.model, changes_.activity, tuning_.winner_cell);
  add_caveats_of(winner);
  tuning_.guesses_filters =
      changes_.activity.lacks_filters &&
      winner.scenario.policies.front().planning.names_by == PlanningRules::NamesBy::predicate;

  tuning_.sensitivities = sensitivities_of(
      tuning_, [&](std::span<const Choice> choices) { return goal_values(choices); });
  if (searches_locally_) {
    measure(scaled_winners(tuning_), Fidelity::full);
  }
  const Choice shortest = space_->with_all(tuning_.winner, Parameter::Kind::freshness, 0);
  const Cell* uncached =
      tuning_.succeeded ? nullptr : measure({&shortest, 1}, Fidelity::full).front();
  measure({&tuning_.winner, 1}, Fidelity::full);
  const Measurement& compared_with = reference(Fidelity::full);
  for (const auto& [choice, measured] : tried_) {
    tuning_.tried.push_back(
        {choice, static_cast<const Cell&>(*measured),
         std::ranges::all_of(judge_->verdicts(*measured, compared_with), &BoundVerdict::holds)});
  }
  mark_frontier(tuning_);
  if (uncached != nullptr) {
    tuning_.advice = advice_on(tuning_, *uncached);
  } else if (request_->goal.is_default) {
    add_what_ifs();
  }
}

// A search that did not simulate each parameter's moves takes them from its profile here too.
std::vector<GoalValues> Tuner::goal_values(std::span<const Choice> choices) {
  const Target& objective = tuning_.goal.objective;
  const Target& trade_off = tuning_.trade_off.target;
  std::vector<GoalValues> values;
  if (searches_locally_ || !is_additive(trade_off, tuning_.winner_cell)) {
    for (const Measurement* measured : measure(choices, Fidelity::screening)) {
      values.push_back({objective.value_in(*measured).value_or(NAN),
                        trade_off.value_in(*measured).value_or(NAN)});
    }
    return values;
  }
  const AdditiveModel of_objective = model_of_target(*profile_, objective);
  const AdditiveModel of_trade_off = model_of_target(*profile_, trade_off);
  for (const Choice& choice : choices) {
    values.push_back(of_objective.covers(choice) ? GoalValues{of_objective.sums_at(choice).front(),
                                                              of_trade_off.sums_at(choice).front()}
                                                 : GoalValues{NAN, NAN});
  }
  return values;
}

void Tuner::add_what_ifs() {
  report_progress(0.75);
  // The forecast's last correction may be from a miss. It must take the winner to meet the bounds.
  if (forecast_) {
    forecast_->correct(tuning_.winner, score({&tuning_.winner, 1}, Fidelity::full).front());
  }
  const auto best_at_freshness = [&](std::size_t other) -> std::optional<Choice> {
    if (!forecast_) {
      return std::nullopt;
    }
    Forecast forecast(space_->parameters(), *profile_, *judge_, reference(Fidelity::full), other);
    forecast.correct_like(*forecast_);
    return forecast.best(tuning_.winner);
  };
  tuning_.what_ifs = simulate_what_ifs(
      {&*space_, tuning_.winner, tuning_.groups, best_at_freshness}, *confirmation_, full_);
}

void Tuner::add_caveats_of(const Variant& winner) {
  Results results{.policies = {tuning_.problem.policy},
                  .cells = {static_cast<const Cell&>(tuning_.winner_cell)}};
  results.cells.front().policy = tuning_.problem.policy;
  add_caveats(results, {&winner.model, 1});
  tuning_.warnings = results.warnings;
  tuning_.accounts = results.accounts;
  tuning_.workload_notes = results.log_notes;
  tuning_.workload_notes.insert(tuning_.workload_notes.end(), results.notes.begin(),
                                results.notes.end());
}

}  // namespace lakesim
