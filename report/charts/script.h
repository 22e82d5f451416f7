// Each kind of chart as a gnuplot script.
#pragma once

#include <filesystem>
#include <string>

#include "report/charts/chart.h"

namespace lakesim {

// Whether the point has a value that the chart's axes can show.
bool is_drawn(const Chart& chart, const Chart::Point& point);

// Scripts can follow one another in one process. Requires chart.has_values().
std::string chart_script(const Chart& chart, const std::filesystem::path& output);

}  // namespace lakesim
