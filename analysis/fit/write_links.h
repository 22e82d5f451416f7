// Finds the reads that are tied to writes: a job that starts when its input has been loaded, or one
// that reads a table and then rewrites it. These meet a stale entry far more often than others.
#pragma once

#include <vector>

#include "analysis/fit/cohorts.h"
#include "analysis/fit/rate_profile.h"

namespace lakesim::fitting {

// One stream's reads of a cohort, at about one distance from the writes of one kind.
struct WriteLink {
  WriteKind kind;
  bool is_before;
  Drawn<Duration> delay;
};

// Looks for distances from a write at which a stream reads more than its rate explains. Appends a
// link for each to `links`, and marks that excess of the reads with it. `profiles` has the profile
// of each stream's queries.
void link_reads_to_writes(const Cohort& cohort, const Activity& activity,
                          const std::vector<RateProfile>& profiles, std::vector<WriteLink>& links);

}  // namespace lakesim::fitting
