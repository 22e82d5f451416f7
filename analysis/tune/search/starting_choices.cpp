#include "analysis/tune/search/starting_choices.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/predict/predict.h"
#include "analysis/tune/judge.h"

namespace lakesim {
namespace {

Measurement predicted_cell(const Model& model) {
  Prediction prediction = predict(model, Demand(model), 0);
  Cell cell{.summary = std::move(prediction.summary), .tables = std::move(prediction.tables)};
  // Nothing is predicted for streams, so their rows stay empty.
  for (const std::string& name : model.workload.streams().names()) {
    cell.streams.push_back({name, std::vector<Estimate>(metrics().size())});
  }
  return {std::move(cell)};
}

std::optional<Choice> predicted_optimum(const SearchSpace& space, const Goal& goal,
                                        const std::vector<Choice>& starts, const Variant& start,
                                        Inputs& inputs) {
  const Measurement start_cell = predicted_cell(start.model);
  std::vector<Bound> guards = guards_for(goal, {});
  std::erase_if(guards, [&](const Bound& guard) { return !guard.target.value_in(start_cell); });
  const Judge judge(goal, guards, 0);
  std::map<Choice, Score> known;
  const auto scorer = [&](std::span<const Choice> choices, Fidelity fidelity) {
    std::vector<Score> scores;
    for (const Choice& choice : choices) {
      const auto [score, is_new] = known.try_emplace(choice);
      if (is_new) {
        score->second = judge.score(predicted_cell(Variant(space.scenario(choice), inputs).model),
                                    start_cell, fidelity);
      }
      scores.push_back(score->second);
    }
    return scores;
  };
  Search search(space.parameters(), scorer, starts);
  if (const Score& first = known[search.best()]; !std::isfinite(first.cost + first.violation())) {
    return std::nullopt;
  }
  search.descend(8);
  return search.best();
}

}  // namespace

std::vector<Choice> starting_choices(const SearchSpace& space, const Goal& goal,
                                     const Variant& start, Inputs& inputs) {
  Choice fitted = space.origin();
  for (const Bound& bound : goal.bounds) {
    for (std::size_t parameter = 0; parameter < fitted.size() && bound.is_upper; ++parameter) {
      const Parameter& turned = space.parameters()[parameter];
      const bool in_bytes = turned.levels.front().label.ends_with('B');
      if (turned.kind == Parameter::Kind::capacity &&
          bound.target.declared().unit ==
              (in_bytes ? Metric::Unit::bytes : Metric::Unit::entries)) {
        fitted[parameter] = space.with_all(fitted, turned.kind, bound.limit)[parameter];
      }
    }
  }
  // No answer is older than the longest TTL, so one at `fresh_within` is never too stale.
  std::vector<double> ttls{0, 60, 900};
  Duration freshest = start.model.workload.streams().tightest_fresh_within();
  for (const Catalog::Group& group : start.model.workload.catalog().groups()) {
    freshest = std::min(freshest, group.settings.fresh_within);
  }
  ttls.push_back(to_seconds(freshest));
  ttls.push_back(to_seconds(start.model.period.length) / 8);

  std::vector<Choice> starts{space.origin(), fitted};
  for (const double ttl : ttls) {
    starts.push_back(space.with_all(fitted, Parameter::Kind::freshness, ttl));
  }
  // Theory is for generated streams, and asking it takes as many steps as a local search.
  constexpr std::size_t kMostParametersForTheory = 12;
  if (!goal.is_default && start.model.has_independent_replications() &&
      fitted.size() <= kMostParametersForTheory) {
    if (std::optional<Choice> optimum = predicted_optimum(space, goal, starts, start, inputs)) {
      starts.push_back(std::move(*optimum));
    }
  }
  return starts;
}

}  // namespace lakesim
