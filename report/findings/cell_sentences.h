// Sentences on one cell: what it costs, what it risks, and how it compares with the baseline.
#pragma once

#include <string>
#include <string_view>

#include "report/run/sweep_grid.h"

namespace lakesim {

// A summary metric as `quantity` spells it, or "unknown".
std::string figure_of(const Cell& cell, std::string_view metric);

// From the baseline, or null.
const Difference* difference_in(const Cell& cell, std::string_view metric);

// "per-tier", or in a sweep "per-tier with ttl 15m at read_delay 2s".
std::string full_name(const SweepGrid& grid, const Cell& cell);

// With its first letter in upper case, and a full stop.
std::string as_sentence(std::string clause);

// "only 0% of the queries on 'streaming' are acceptable". Requires a badly served group.
std::string badly_served_clause(const Cell& cell);

std::string cost_sentences(const Cell& cell);

// Requires that the cell's outcomes are known.
std::string risk_sentences(const Cell& cell);

// On its metastore calls, and their paired difference from the baseline's.
std::string load_sentences(const SweepGrid& grid, const Cell& cell);

// On the paired difference from the baseline's hit rate. Empty if there is none.
std::string hit_rate_sentence(const SweepGrid& grid, const Cell& cell);

// On which table groups lose rows; empty if there is only one group.
std::string groups_sentence(const Cell& cell);

// On the kinds of wrong answer whose rates rest on too few incidents; empty if none does.
std::string few_incidents_sentence(const Cell& cell);

}  // namespace lakesim
