#include "analysis/tune/tune.h"

#include <algorithm>

#include "analysis/tune/tuner.h"

namespace lakesim {
namespace {

bool names_a_class(const Goal& goal, const std::vector<TunedClass>& classes) {
  const auto is_of_class = [&](const Target& target) {
    return target.group && std::ranges::count(classes, *target.group, &TunedClass::name) > 0;
  };
  return is_of_class(goal.objective) ||
         std::ranges::any_of(goal.bounds, is_of_class, &Bound::target);
}

bool is_better(const Tuning& tuning, const Tuning& other) {
  if (!tuning.succeeded || !other.succeeded) {
    return tuning.succeeded;
  }
  const std::optional<double> own = tuning.goal.objective.value_in(tuning.winner_cell);
  const std::optional<double> others = other.goal.objective.value_in(other.winner_cell);
  return tuning.goal.maximizes ? own > others : own < others;
}

}  // namespace

Tuning tune(const ScenarioSource& source, const TuneRequest& request, Inputs& inputs) {
  Tuning tuning = Tuner(source, request, inputs).run();
  TuneRequest shared = request;
  shared.per_group = false;
  if (!request.per_group || shared.uses_classes() ||
      names_a_class(request.goal, tuning.problem.classes)) {
    return tuning;
  }
  // With more settings, a search has more ways to fit the noise in its runs. More freedom must not
  // give a worse answer, so the answer with one TTL for all groups is found too.
  Tuning simpler = Tuner(source, shared, inputs).run();
  const SearchCost cost{tuning.search_cost.runs + simpler.search_cost.runs,
                        tuning.search_cost.lookups + simpler.search_cost.lookups};
  if (is_better(simpler, tuning)) {
    tuning = std::move(simpler);
    tuning.notes.emplace_back("A TTL for each group did no better than one TTL for all of them.");
  }
  tuning.search_cost = cost;
  return tuning;
}

}  // namespace lakesim
