// Simulates variants of one policy on the same queries and writes. Results are cached, so each run
// is made only once, and they do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "experiment/running/model.h"
#include "experiment/statistics/pool.h"

namespace lakesim {

// A scenario with the one policy, ready to run.
struct Variant {
  Variant(const Setting& setting, Inputs& inputs)
      : scenario(read_scenario(setting)), model(scenario, inputs) {}
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;

  Scenario scenario;
  Model model;
};

// How much simulation a search has used.
struct SearchCost {
  std::int64_t runs = 0;
  std::int64_t lookups = 0;  // In their measured periods.
};

class Trials {
 public:
  // Replications are numbered from `first_replication`. `inputs` and `search_cost` must outlive it.
  Trials(Inputs& inputs, Period period, int first_replication, int threads, SearchCost& search_cost)
      : inputs_(&inputs),
        period_(period),
        first_replication_(first_replication),
        threads_(threads),
        search_cost_(&search_cost) {}

  // The cells live as long as this object. Throws InputError.
  std::vector<const Cell*> measure(std::span<const Setting> scenarios, int replications);
  const Cell& measure(const Setting& scenario, int replications) {
    return *measure({&scenario, 1}, replications).front();
  }

  const Period& period() const { return period_; }

 private:
  struct Trial {
    ReplicationPool pool;
    std::map<int, Cell> cells;  // By number of replications.
  };

  Inputs* inputs_;
  Period period_;
  int first_replication_;
  int threads_;
  SearchCost* search_cost_;
  std::map<std::string, Trial> trials_;  // By the scenario's text.
};

}  // namespace lakesim
