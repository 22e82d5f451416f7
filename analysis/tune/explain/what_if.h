// What else would save requests or risk, beyond the winner's TTLs. Each is simulated.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "analysis/tune/explain/group_settings.h"
#include "analysis/tune/trials.h"

namespace lakesim {

class SearchSpace;

struct WhatIf {
  enum class Kind : std::uint8_t {
    freshness,      // The settings are tuned again for another `fresh_within`.
    events,         // The metastore's events invalidate entries, which can then live long.
    refresh_ahead,  // Entries in use are reloaded in the background, shortly before they expire.
    new_locations,  // The writers that overwrite in place put their files in a new location.
    perfect,        // Every write invalidates at once. This is the bound.
  };

  Kind kind = Kind::perfect;
  Duration fresh_within{};  // For Kind::freshness.
  Cell cell;
};

// How often the nodes of Kind::events ask for events.
inline constexpr Duration kWhatIfPolling = std::chrono::minutes(1);

struct WhatIfBasis {
  const SearchSpace* space = nullptr;
  Choice winner;
  std::vector<GroupSettings> groups;  // Under the winner.

  // The best choice for one of kOtherFreshness, if one can be worked out.
  std::function<std::optional<Choice>(std::size_t)> best_at_freshness;
};

// Leaves out those that would change nothing.
std::vector<WhatIf> simulate_what_ifs(const WhatIfBasis& basis, Trials& trials, int replications);

}  // namespace lakesim
