// Which policy to pick. Correctness comes first, and load only decides among those that have it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "report/run/sweep_grid.h"

namespace lakesim {

inline constexpr double kAcceptableEnough = 0.99;

// Figures within this share of the best count as tied, and the next one decides.
inline constexpr double kNearTie = 0.02;

// Likewise for the share of queries that lose rows.
inline constexpr double kLossTie = 0.1;

struct Recommendation {
  enum class Basis : std::uint8_t {
    nothing,            // Every candidate was overloaded, or has no look-ups.
    safe,               // The least load of those that are safe.
    least_bad,          // None is safe: the most acceptable of those that lose the fewest rows.
    freshness_unknown,  // The least load, but nothing is known of what it risks.
    hit_rate,           // A key trace.
  };

  Basis basis = Basis::nothing;
  const Cell* pick = nullptr;  // With Basis::nothing, merely the first candidate.
  std::vector<const Cell*> candidates;
  std::size_t safe = 0;            // How many of them are.
  const Cell* tempting = nullptr;  // The safest of those with less load.
};

// The share of queries that lost or mixed rows with no error.
std::optional<double> silent_loss(const Row& row);

// One for each circumstance: each combination of swept values that are not settings.
// Requires a cell.
std::vector<Recommendation> recommendations(const SweepGrid& grid);

}  // namespace lakesim
