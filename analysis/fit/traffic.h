// The simple kinds of traffic that a fitted scenario mixes, and what each does to a cache.
//
// Streams on separate tables do not meet in an unbounded cache. So the hit rate of a mixture is the
// mean of its streams' hit rates, weighted by their reads, and a fit is linear in those weights.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/inspect/reuse.h"

namespace lakesim {

// A selection of partitions, as how often each partition is in it.
struct PartitionPattern {
  struct Band {
    double chance;      // That one read takes a given partition of the band.
    double partitions;  // That one read takes from the band, on average.
  };

  PartitionPattern(Selection select, std::uint32_t partitions);

  Selection select;
  std::vector<Band> bands;
};

// One stream on its own group of tables. Reads come in chains: each is followed by another on the
// same table with `chance`, after an exponential gap. The kind says how chains start.
struct Traffic {
  enum class Kind : std::uint8_t {
    passing,   // Each on a table that was never read before.
    steady,    // At random, on a fixed set of tables.
    periodic,  // On each of a fixed set of tables in turn.
  };

  Kind kind = Kind::passing;
  double interval = 0;  // Seconds between the chains of one table, unless passing.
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
  // A read of a table that has n reads in all counts exp(-n / 4^i) towards entry i. This is how
  // the fit comes to have about as many hot and cold tables as the log.
  using Coldness = std::array<double, 12>;
  static Coldness coldness_of(double reads);

  ReuseByLevel reuse;
  Coldness coldness{};
};

// In closed form, for a run of `span` seconds that starts with empty caches.
Signature signature_of(const Traffic& traffic, double span);

}  // namespace lakesim
