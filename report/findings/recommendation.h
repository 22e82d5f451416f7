// Which policy to pick. Correctness comes first, and load only decides among those that have it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "report/findings/evidence.h"
#include "report/run/sweep_grid.h"

namespace lakesim {

// Figures within this share of the best count as tied, and the next one decides.
inline constexpr double kNearTie = 0.02;

// Likewise for the share of queries that lose rows.
inline constexpr double kLossTie = 0.1;

// Why a policy does not count as safe. Where several apply, the first does.
enum class SafetyFlaw : std::uint8_t {
  none,
  loses_more_rows,
  too_few_acceptable,
  badly_served_group,
  still_ageing,     // See is_still_ageing.
  unsure,           // The interval of its acceptable queries reaches below the bound.
  cached_listings,  // They lose rows in this workload, and it escaped that only by chance.
};

struct Recommendation {
  enum class Basis : std::uint8_t {
    nothing,            // Every candidate was overloaded, or has no look-ups.
    too_little_log,     // See has_too_little_log.
    only_bounds,        // No candidate can be built.
    safe,               // The least load of those that are safe.
    inconclusive,       // Some may be safe, but the run is too short to show it.
    least_bad,          // None is safe: the most acceptable of those that lose the fewest rows.
    freshness_unknown,  // The least load, but nothing is known of what it risks.
    hit_rate,           // A key trace.
  };

  Basis basis = Basis::nothing;
  const Cell* pick = nullptr;  // The cell to speak of, even where the basis gives no pick.
  SafetyFlaw pick_flaw = SafetyFlaw::none;
  std::vector<const Cell*> candidates;
  std::vector<const Cell*> bounds;  // The candidates that were left out as impossible to build.
  std::size_t safe = 0;             // How many candidates are safe.

  const Cell* runner_up = nullptr;  // The safest of those with less load than the pick.
  SafetyFlaw runner_up_flaw = SafetyFlaw::none;
};

// One for each circumstance: each combination of swept values that are not settings.
// Requires a cell.
std::vector<Recommendation> recommendations(const SweepGrid& grid);

}  // namespace lakesim
