// What queueing and cache theory say about a scenario, with no simulation. A value is given only
// where the theory's assumptions hold; docs/predict.md lists them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "analysis/predict/demand.h"
#include "experiment/results.h"

namespace lakesim {

// Values that were left empty, and the assumption that failed.
struct Omission {
  std::string reason;
  std::vector<std::string> metrics;
  std::vector<std::string> tiers;  // None if it concerns whole queries, or everything.
};

struct Prediction {
  Row summary;
  std::vector<Row> tiers;
  std::vector<Row> tables;
  std::vector<Omission> omissions;
};

// `demand` is that of `model`, and serves all its policies. Thread-safe.
Prediction predict(const Model& model, const Demand& demand, std::size_t policy);

// For ExperimentOptions::annotate: puts the predictions beside the simulated values.
void add_predictions(Results& results, std::span<const Model> models, int threads);

struct PredictedResults {
  Results results;                               // The estimates have no intervals.
  std::vector<std::vector<Omission>> omissions;  // For each cell.
};

// Every policy at every sweep point. Throws InputError.
PredictedResults predict_scenario(const ScenarioSource& source, Inputs& inputs, int threads);

}  // namespace lakesim
