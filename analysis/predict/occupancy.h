// How long keys stay in one cache when each is read at random. A TTL follows the renewal formulas.
// LRU follows Che's approximation: the cache evicts any key that has gone unread for one common
// period, its characteristic time.
#pragma once

#include <memory>
#include <vector>

#include "analysis/predict/approximation.h"
#include "analysis/predict/demand.h"

namespace lakesim {

// The keys of one group in one tier.
struct KeyPopulation {
  const GroupDemand* group = nullptr;
  Tier tier = Tier::schema;
  const CachingRule* rule = nullptr;
  std::vector<double> bytes;  // Of one entry, by band.
  double initial_bytes = 0;   // Of one entry at time 0.
  double load_seconds = 0;
  bool is_written = false;  // The ages of entries are computed only if so.

  // Per second, over all nodes.
  double lookups = 0;
  double coalesced = 0;
  Approximation hits;
  std::vector<double> loads;  // Keys loaded, by the read that missed them.

  // Of one node.
  Approximation entries;
  Approximation memory;

  // Hits per second by the entry's age, read and band. Bin i runs from ages[i] to ages[i + 1].
  std::vector<double> ages;
  std::vector<std::vector<std::vector<double>>> hits_by_age;

  // The share by which Che's approximation may misjudge the lifetime of a long-lived entry.
  double che_relative_error = 0;
  // The share of queries that select from an outdated list of partition names.
  double stale_name_list_share = 0;
  // The shortest of the TTL and the characteristic time, at the time of day when it is longest.
  double longest_lifetime = 0;
};

// The formulas for one population, evaluated over arrays of all its keys. Times are in seconds.
// For a cache that never fills, `characteristic_time` is the length of the run.
class OccupancyModel {
 public:
  virtual ~OccupancyModel() = default;

  // What one node holds at `time` of a day in the long run, in bytes or entries.
  virtual double occupancy(double time, double characteristic_time, bool in_bytes) const = 0;

  // The standard deviation of the occupancy due to one table of each class. A table's keys are
  // taken to enter and leave the cache together.
  virtual std::vector<double> spread(double time, double characteristic_time,
                                     bool in_bytes) const = 0;

  // Adds the traffic around `time` to the population's results. That time of day stands for
  // `share` of the measured period.
  virtual void measure(double time, double share, double characteristic_time) = 0;
};

// `population` and `model` must outlive the result. The population's rule must be enabled.
std::unique_ptr<OccupancyModel> occupancy_model_of(KeyPopulation& population, const Model& model,
                                                   double queries_per_second);

}  // namespace lakesim
