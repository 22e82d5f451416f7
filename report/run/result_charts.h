// The charts of a comparison. A chart of more than Look::kColours policies comes in parts.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "report/charts/chart.h"
#include "report/run/sweep_grid.h"

namespace lakesim {

// The policies side by side at the point of `focus`, and over time.
std::vector<Chart> comparison_charts(const SweepGrid& grid, const Cell& focus);

// The main metrics along each axis through `focus`, and heat maps over the first two.
std::vector<Chart> sweep_charts(const SweepGrid& grid, const Cell& focus);

inline constexpr const char* kOnIntervals = "With 95% intervals, which may run past the edge.";

// This metric is usually so close to 1 that charts show its complement.
inline constexpr std::string_view kInverted = "acceptable_rate";

std::string plotted_label(std::string_view metric);
Chart::Axis metric_axis(std::string_view metric);
Chart::Point metric_point(double x, const Row& row, std::string_view metric);

// Whether any value is above 0.
bool shows_something(const Chart& chart);

// Whether the chart is all zeros, or is of lines that never move, or has all its points at one
// load. A table says such a thing in less room, so the page leaves the chart out.
bool is_flat(const Chart& chart);

// Puts the values on a log axis if all are positive and they span too much for a linear one.
void use_log_if_wide(Chart& chart);

// Adds `chart` if it has values, split into several if it has more series than there are colours.
void add_in_parts(std::vector<Chart>& charts, const Chart& chart);

}  // namespace lakesim
