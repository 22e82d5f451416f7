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

std::string cost_sentences(const Cell& cell);

// Requires that the cell's outcomes are known.
std::string risk_sentences(const Cell& cell);

// On the paired difference in `metric`; empty if there is none.
std::string baseline_sentence(const SweepGrid& grid, const Cell& cell, std::string_view metric);

// "0.2% of its queries lose rows with no error".
std::string loss_clause(const Cell& cell);

// On which table groups lose rows and which do not; empty if there is only one.
std::string groups_sentence(const Cell& cell);

// On the kinds of wrong answer whose rates rest on too few incidents; empty if none does.
std::string few_incidents_sentence(const Cell& cell);

}  // namespace lakesim
