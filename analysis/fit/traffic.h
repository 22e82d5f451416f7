// The simple kinds of traffic that a fitted scenario mixes, and what each does to a cache.
//
// Streams on separate tables do not meet in an unbounded cache. So the hit rate of a mixture is the
// mean of its streams' hit rates, weighted by their reads, and a fit is linear in those weights.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/inspect/reuse.h"

namespace lakesim {

// How often a `select` takes each partition. Partitions with similar chances form a band.
struct PartitionPattern {
  struct Band {
    double chance;      // The chance that one read takes a given partition of the band.
    double partitions;  // How many one read takes from the band, on average.
  };

  PartitionPattern(Selection select, std::uint32_t partitions);

  Selection select;
  std::vector<Band> bands;
};

// One stream on its own group of tables. Reads come in chains: each is followed by another on the
// same table with `chance`, after an exponential gap. The kind says how chains start.
struct Traffic {
  enum class Kind : std::uint8_t {
    one_off,   // Each on a table that was never read before.
    steady,    // At random, on a fixed set of tables.
    periodic,  // On each of a fixed set of tables in turn.
  };

  Kind kind = Kind::one_off;
  double interval = 0;  // Seconds between the chains of one table, unless one-off.
  double chance = 0;
  double gap = 1;                             // Seconds.
  const PartitionPattern* pattern = nullptr;  // Null for unpartitioned tables.

  double share = 0;  // Of the reads.

  double chain_length() const { return 1 / (1 - chance); }
  double reads_per_table(double span) const;

  // Whether chains are short and rare enough for `signature_of` to hold.
  bool is_predictable(double span) const;
};

// What a fit tries to match. Each figure is a sum over reads, divided by their number.
struct Signature {
  // A summary of popularity. Each read of a table that has n reads in all adds exp(-n / 4^i) to
  // entry i, which is roughly the share of reads that go to tables with fewer than 4^i reads.
  // Matching it gives the fit about as many hot and cold tables as the log has.
  using PopularityCurve = std::array<double, 12>;
  static PopularityCurve popularity_of(double reads);

  ReuseByLevel reuse;
  PopularityCurve popularity{};
};

// In closed form, for a run of `span` seconds that starts with empty caches.
Signature signature_of(const Traffic& traffic, double span);

}  // namespace lakesim
