// What a cell's figures show, and whether they rest on enough to be acted on.
#pragma once

#include <optional>
#include <vector>

#include "experiment/caveats.h"
#include "experiment/results.h"
#include "report/run/sweep_grid.h"

namespace lakesim {

// The share of queries that must be acceptable, overall and in each table group.
inline constexpr double kAcceptableEnough = 0.99;

// The share of queries that lost or mixed rows with no error.
std::optional<double> silent_loss(const Row& row);

// The queries of one replication.
double queries_per_run(const Cell& cell);

// Whether the cell replays a log that is too short for a pick, or for any figure per month.
bool has_too_little_log(const Cell& cell);

// Queries a second, for figures such as "6 a month". Unknown if there is too little log to tell.
std::optional<double> query_rate(const Cell& cell);

// Each is a rate a second.
double metastore_calls(const Cell& cell);
double store_requests(const Cell& cell);  // LISTs, GETs of metadata, and those of remedies.

// Whether the cell has the settings that are in production. That is so if its policy is named
// `current`, as `replay --engine` names it, or `today`, and no sweep changes its settings.
bool is_in_use(const SweepGrid& grid, const Cell& cell);

// Whether the policy held anything, or answered any look-up.
bool caches_anything(const Cell& cell);

// Whether entries went stale and stayed so, with no TTL that ran out during the run. A longer run
// would then find the policy worse.
bool is_still_ageing(const Cell& cell);

// The least share of acceptable queries that the run leaves plausible. Requires that it is known.
double least_acceptable(const Cell& cell);

// The table groups and streams in which clearly too few queries are acceptable, the worst first.
std::vector<const Row*> badly_served_groups(const Cell& cell);

}  // namespace lakesim
