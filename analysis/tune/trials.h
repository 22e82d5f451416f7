// Simulates variants of one policy on the same queries and writes. Results are cached, so each run
// is made only once, and they do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/tune/goal.h"
#include "analysis/tune/risk/ledger.h"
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

// A variant's results, and their ledger.
struct Measurement : Cell {
  Ledger ledger;
};

// The harm that the target's rate counts or is the rest of, if it is such a rate.
std::optional<HarmKind> harm_of(const Target& target);

// The target's group or stream, which must be one of the cell's.
Ledger::Part part_of(const Target& target, const Cell& cell);

// How much simulation a search has used.
struct SearchCost {
  std::int64_t runs = 0;
  std::int64_t lookups = 0;  // In their measured periods.
};

// What all of a search's trials share. Everything must outlive them.
struct TrialContext {
  Inputs* inputs = nullptr;
  const WorkloadChanges* changes = nullptr;
  SearchCost* cost = nullptr;
  int threads = 1;
};

struct TrialCase {
  Setting scenario;
  bool moves_instead_of_overwriting = false;  // See RunSettings.

  // Whether it is run from time 0 if that is needed for its memory to be right. Expired entries
  // that are purged lazily go on taking up room.
  bool measures_memory = true;
};

class Trials {
 public:
  // Replications are numbered from `first_replication`.
  Trials(const TrialContext& shared, Period period, int first_replication)
      : shared_(shared), period_(period), first_replication_(first_replication) {}

  // The measurements live as long as this object. Throws InputError.
  std::vector<const Measurement*> measure(std::span<const TrialCase> cases, int replications);
  const Measurement& measure(const Setting& scenario, int replications) {
    return *measure(std::vector<TrialCase>{{scenario}}, replications).front();
  }

  const Period& period() const { return period_; }

 private:
  struct Trial {
    ReplicationPool pool;
    Ledger ledger;
    std::map<int, Measurement> measurements;  // By number of replications.
  };

  TrialContext shared_;
  Period period_;
  int first_replication_;

  // By the identity of the case's scenario, and whether it moves instead of overwriting.
  std::map<std::pair<std::string, bool>, Trial> trials_;
};

}  // namespace lakesim
