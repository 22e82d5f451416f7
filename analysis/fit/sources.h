// Sorts a log's queries into sources, each of which becomes one entry of the scenario's `queries`.
// One of a query's reads leads it, and decides its source. Its other reads are joins.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/fit/cohorts.h"
#include "analysis/fit/schedules.h"

namespace lakesim::fitting {

// The queries of one stream that one cohort leads, and that arrive in one way: tied to writes,
// periodically, or else at random.
struct QuerySource {
  std::size_t cohort = 0;
  std::uint16_t stream = 0;
  std::uint32_t link = 0;            // As Read::link.
  std::optional<Schedule> periodic;  // For each of the cohort's tables.
  Reads leads;

  double queries() const { return static_cast<double>(leads.size()); }
};

// Sets Read::is_joined and Read::source. Periodic and linked reads must have been marked.
std::vector<QuerySource> find_query_sources(const std::vector<Cohort>& cohorts,
                                            const StreamSet& streams, Activity& activity);

// The leading reads of a periodic source, as occasions.
Occasions occasions_of(const Reads& leads, const Cohort& cohort, Duration span);

}  // namespace lakesim::fitting
