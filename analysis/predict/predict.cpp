#include "analysis/predict/predict.h"

#include <algorithm>
#include <optional>

#include "analysis/predict/flows.h"
#include "base/parallel.h"
#include "experiment/running/key_runs.h"
#include "experiment/scenario/sweep.h"

namespace lakesim {
namespace {

// A share is shown if its error bound is small both in absolute terms and beside the share itself.
// Any other value is shown if its relative error is small.
constexpr double kMostErrorOfShare = 0.006;
constexpr double kMostRelativeError = 0.05;
constexpr double kMostRelativeErrorOfShare = 0.3;

Row empty_predicted_row(std::string_view name) {
  return {std::string(name), std::vector<Estimate>(metrics().size())};
}

class PredictedRow {
 public:
  // `tier` is named in any omission. It may be empty, and `omissions` may be null.
  PredictedRow(Row& row, std::string_view tier, std::vector<Omission>* omissions)
      : row_(&row), tier_(tier), omissions_(omissions) {}

  void put(const TierFlow& flow) {
    put_share("hit_rate", flow.hits, flow.lookups);
    put_share("stale_lookup_rate", flow.stale.lookups, flow.lookups);
    if (flow.stale.lookups.value > 0) {
      Approximation mean{flow.stale.seconds.value / flow.stale.lookups.value};
      mean.inherit_error(flow.stale.seconds, 1 / flow.stale.lookups.value);
      mean.inherit_error(flow.stale.lookups, 0);
      put_amount("staleness_mean_s", mean);
    }
    put_amount("entries_mean", flow.entries);
    put_amount("memory_mean_bytes", flow.memory);
    put_amount("metastore_calls_per_s", flow.metastore_calls);
    put_amount("list_calls_per_s", flow.list_calls);
    put_amount("get_calls_per_s", flow.get_calls);
    Approximation requests = flow.metastore_calls;
    requests += flow.list_calls;
    requests += flow.get_calls;
    put_amount("requests_per_s", requests);
  }

  void put(const QueryFlow& flow) {
    put_share("short_read_rate", flow.races.short_read, {flow.queries});
    put_share("failed_rate", flow.races.failed, {flow.queries});
  }

 private:
  void put_amount(std::string_view metric, const Approximation& amount) {
    put_if(amount.error_bound <= kMostRelativeError * amount.value + 1e-12, metric, amount.value,
           amount.reason);
  }

  void put_share(std::string_view metric, Approximation part, const Approximation& whole) {
    if (whole.value <= 0 && !whole.is_ruled_out()) {
      return;
    }
    if (part.value > 0) {
      part.inherit_error(whole, 0);
    }
    const double most = std::min(kMostErrorOfShare * whole.value,
                                 kMostRelativeErrorOfShare * part.value + 1e-5 * whole.value);
    put_if(part.error_bound <= most, metric,
           part.value > 0 ? std::min(part.value / whole.value, 1.0) : 0, part.reason);
  }

  void put_if(bool holds, std::string_view metric, double value, const std::string& reason) {
    if (holds) {
      (*row_)[metric].value = value;
      return;
    }
    if (omissions_ == nullptr) {
      return;
    }
    auto omission = std::ranges::find(*omissions_, reason, &Omission::reason);
    if (omission == omissions_->end()) {
      omission = omissions_->insert(omission, {reason});
    }
    const auto add_once = [](std::vector<std::string>& names, std::string_view name) {
      if (!name.empty() && std::ranges::find(names, name) == names.end()) {
        names.emplace_back(name);
      }
    };
    add_once(omission->metrics, metric);
    add_once(omission->tiers, tier_);
  }

  Row* row_;
  std::string_view tier_;
  std::vector<Omission>* omissions_;
};

void fill_predicted_rows(Prediction& prediction, const PolicyFlows& flows) {
  TierFlow total;
  for (Row& row : prediction.tiers) {
    const auto tier = read_setting<Tier>(Setting::of(row.name));
    TierFlow of_tier;
    for (const PerTier<TierFlow>& of_group : flows.tiers) {
      of_tier += of_group[tier];
    }
    PredictedRow(row, name_of(tier), &prediction.omissions).put(of_tier);
    total += of_tier;
  }
  PredictedRow summary(prediction.summary, {}, &prediction.omissions);
  summary.put(total);
  summary.put(flows.overall);
  for (std::size_t group = 0; group < flows.tiers.size(); ++group) {
    TierFlow of_group;
    for (const TierFlow& of_tier : flows.tiers[group]) {
      of_group += of_tier;
    }
    PredictedRow row(prediction.tables[group], {}, nullptr);
    row.put(of_group);
    row.put(flows.by_group[group]);
  }
}

// By sweep point, then by policy.
std::vector<Prediction> predict_all(std::span<const Model> models, int threads) {
  const std::size_t policies = models.front().caches.size();
  std::vector<Prediction> predictions(models.size() * policies);
  parallel_for(models.size(), threads, [&](std::size_t point) {
    const Demand demand(models[point]);
    for (std::size_t policy = 0; policy < policies; ++policy) {
      predictions[point * policies + policy] = predict(models[point], demand, policy);
    }
  });
  return predictions;
}

}  // namespace

Prediction predict(const Model& model, const Demand& demand, std::size_t policy) {
  Prediction prediction{empty_predicted_row("")};
  for (const Tier tier : kHiveTiers) {
    prediction.tiers.push_back(empty_predicted_row(name_of(tier)));
  }
  if (model.caches[policy].in_use[Tier::metadata_files]) {
    prediction.tiers.push_back(empty_predicted_row(name_of(Tier::metadata_files)));
  }
  for (const Catalog::Group& group : model.workload.catalog().groups()) {
    prediction.tables.push_back(empty_predicted_row(group.settings.name));
  }
  if (!demand.unmet_assumption.empty()) {
    prediction.omissions.push_back({demand.unmet_assumption});
  } else if (const PolicyFlows flows(model, demand, model.caches[policy]);
             flows.unmet_assumption.empty()) {
    fill_predicted_rows(prediction, flows);
  } else {
    prediction.omissions.push_back({flows.unmet_assumption});
  }
  return prediction;
}

void add_predictions(Results& results, std::span<const Model> models, int threads) {
  // The report shows theory at one sweep point, which is not worth this memory for all of them.
  constexpr std::size_t kMostPredictedCells = 2000;
  if (results.cells.size() > kMostPredictedCells) {
    return;
  }
  std::vector<Prediction> predictions = predict_all(models, threads);
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    results.cells[i].predicted_summary = std::move(predictions[i].summary);
    results.cells[i].predicted_tiers = std::move(predictions[i].tiers);
  }
}

PredictedResults predict_scenario(const ScenarioSource& source, Inputs& inputs, int threads) {
  const Sweep sweep(source.setting);
  if (replays_keys(sweep.points.front().scenario.replay, inputs)) {
    throw InputError("a key trace has no rates to predict from; `lakesim run` replays it");
  }
  std::vector<Model> models;
  models.reserve(sweep.points.size());
  for (const Sweep::Point& point : sweep.points) {
    models.emplace_back(point.scenario, inputs);
  }
  PredictedResults predicted{{.name = source.name,
                              .scenario = resolved_scenario(source.setting),
                              .axes = sweep.axes,
                              .policies = sweep.points.front().scenario.policy_names()}};
  Results& results = predicted.results;
  for (Prediction& prediction : predict_all(models, threads)) {
    const std::size_t point = results.cells.size() / results.policies.size();
    results.cells.push_back(
        {.policy = results.policies[results.cells.size() % results.policies.size()],
         .point = sweep.points[point].labels,
         .period = models[point].period,
         .summary = std::move(prediction.summary),
         .tiers = std::move(prediction.tiers),
         .tables = std::move(prediction.tables)});
    predicted.omissions.push_back(std::move(prediction.omissions));
  }
  return predicted;
}

}  // namespace lakesim
