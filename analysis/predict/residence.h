// How long keys stay in one cache when each is read at random: the renewal formulas for a TTL, and
// Che's approximation, in which an LRU cache drops whatever has been idle for one common time.
#pragma once

#include <memory>
#include <vector>

#include "analysis/predict/approximation.h"
#include "analysis/predict/demand.h"

namespace lakesim {

// The keys of one group in one tier.
struct Stock {
  const GroupDemand* group = nullptr;
  Tier tier = Tier::schema;
  const CachingRule* rule = nullptr;
  std::vector<double> bytes;  // Of one entry, by band.
  double first_bytes = 0;     // Of one entry at time 0.
  double load_seconds = 0;
  bool is_written = false;  // Only then are ages needed.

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
  double unsure_stay = 0;   // The share by which Che's approximation may misjudge a long life.
  double misled = 0;        // The share of queries that select from an outdated list of partitions.
  double longest_stay = 0;  // Before a TTL or idleness ends it.
};

// A stock's formulas, over arrays of all its keys. Times are in seconds. `idle` is how long the
// cache's capacity lets a key go unread; the length of the run stands for no limit.
class Residence {
 public:
  virtual ~Residence() = default;

  // What one node holds at `time` of a day in the long run, in bytes or entries.
  virtual double held(double time, double idle, bool in_bytes) const = 0;

  // The standard deviation of that for one table of each class, whose keys come and go together.
  virtual std::vector<double> spread(double time, double idle, bool in_bytes) const = 0;

  // Adds to the stock what happens around `time`, which stands for `share` of the measured period.
  virtual void measure(double time, double share, double idle) = 0;
};

// `stock` and `model` must outlive it. The stock's rule must be enabled.
std::unique_ptr<Residence> residence_of(Stock& stock, const Model& model,
                                        double queries_per_second);

}  // namespace lakesim
