// Runs whole scenarios, for the tests of the layers from experiment/ down.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "experiment/experiment.h"
#include "io/yaml.h"
#include "tests/support/testing.h"

namespace lakesim {

inline Results results_of(const ScenarioSource& source, int threads = 1) {
  const Registries registries;
  Inputs inputs(registries);
  return run_experiment(source, inputs, {.threads = threads});
}

// Both services are instant unless the scenario says otherwise.
inline Results results_of(const std::string& yaml, int threads = 1) {
  ScenarioSource source{"test", parse_yaml(yaml, "test.yaml")};
  for (const char* service : {"metastore", "object_store"}) {
    if (source.setting.find_path(std::string(service) + ".preset") == nullptr) {
      source.setting.put_path(std::string(service) + ".preset", Setting::of("instant"));
    }
  }
  return results_of(source, threads);
}

// Replays `rows`, each "time,op,table[,partition[,size[,query_id[,own[,predicate]]]]]" and ended by
// a semicolon, under one policy. `rest` is the remainder of the scenario.
inline Cell replay_of(const std::string& rows, const std::string& policy,
                      const std::string& rest = "") {
  std::string log = "time,op,table,partition,size,query_id,own,predicate\n";
  std::size_t commas = 0;
  for (const char letter : rows) {
    commas += letter == ',' ? 1 : 0;
    log += letter == ';' ? std::string(7 - std::exchange(commas, 0), ',') + "\n"
                         : std::string(1, letter);
  }
  const Scratch scratch;
  return results_of("replay: '" + scratch.write("log.csv", log).string() +
                    "'\npolicies: {p: " + policy + "}\n" + rest)
      .cells.front();
}

// Of a metric that must have a value.
inline double value_in(const Row& row, std::string_view column) {
  const std::optional<double> value = row.column(column);
  INFO(std::string(column));
  REQUIRE(value.has_value());
  return *value;
}

inline double value_in(const Cell& cell, std::string_view column) {
  return value_in(cell.summary, column);
}

inline double value_in(const Cell& cell, Tier tier, std::string_view column) {
  const auto row = std::ranges::find(cell.tiers, name_of(tier), &Row::name);
  REQUIRE(row != cell.tiers.end());
  return value_in(*row, column);
}

}  // namespace lakesim
