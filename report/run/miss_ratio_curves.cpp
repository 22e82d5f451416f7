#include "report/run/miss_ratio_curves.h"

#include <algorithm>
#include <cmath>

#include "report/run/result_charts.h"

namespace lakesim {
namespace {

// The axis of capacities, if they are all positive, finite and of one unit.
const SweptAxis* capacity_axis_of(const SweepGrid& grid, const Cell& focus) {
  const auto axis = std::ranges::find(grid.axes(), "capacity", &SweptAxis::path);
  const bool fits = !focus.knows.lake && axis != grid.axes().end() && !axis->numbers.empty() &&
                    axis->numbers.front() > 0 && std::isfinite(axis->numbers.back());
  return fits ? &*axis : nullptr;
}

// `metric` is a hit rate.
std::vector<Chart::Series> miss_ratio_series(const SweepGrid& grid, const Cell& focus,
                                             const SweptAxis& axis, std::string_view metric) {
  std::vector<Chart::Series> curves;
  for (const Contender& contender : grid.contenders(focus)) {
    Chart::Series& curve = curves.emplace_back(Chart::Series{contender.name, contender.look});
    for (std::size_t i = 0; i < axis.values.size(); ++i) {
      const Cell* cell = grid.moved(*contender.cell, axis, axis.values[i]);
      const auto hit_rate = cell != nullptr ? cell->summary[metric].value : std::nullopt;
      curve.points.push_back({axis.numbers[i], hit_rate ? std::optional(1 - *hit_rate) : hit_rate});
    }
    if (contender.name == "belady") {
      curve.look.dash = 2;
    }
  }
  return curves;
}

// The curves lie close together, so this takes Belady's away from each.
std::optional<Chart> misses_above_belady(Chart chart) {
  const auto found = std::ranges::find(chart.series, "belady", &Chart::Series::name);
  if (found == chart.series.end() || chart.series.size() < 2) {
    return std::nullopt;
  }
  const std::vector<Chart::Point> floor = found->points;
  chart.series.erase(found);
  for (Chart::Series& curve : chart.series) {
    for (std::size_t i = 0; i < floor.size(); ++i) {
      std::optional<double>& y = curve.points[i].y;
      y = y && floor[i].y ? std::optional(*y - *floor[i].y) : std::nullopt;
    }
  }
  chart.name = "misses-above-belady";
  chart.caption = "Each policy's miss ratio minus that of belady, which knows the future.";
  chart.y.label = "Miss ratio above Belady's";
  return chart;
}

}  // namespace

std::vector<Chart> miss_ratio_charts(const SweepGrid& grid, const Cell& focus) {
  const SweptAxis* axis = capacity_axis_of(grid, focus);
  if (axis == nullptr) {
    return {};
  }
  const std::string place = grid.place(focus, [&](const SweptAxis& other) {
    return &other != axis && &other != grid.contending_axis();
  });
  const char* unit = axis->unit == Metric::Unit::fraction  ? " (share of the distinct keys)"
                     : axis->unit == Metric::Unit::entries ? " (entries)"
                                                           : "";
  const auto curves_of = [&](const char* name, const char* label, std::string_view metric) {
    return Chart{.name = name,
                 .caption = "Lower is better.",
                 .x = {.label = std::string("Capacity") + unit + ", log scale",
                       .unit = axis->unit,
                       .log = true},
                 .y = {.label = label, .unit = Metric::Unit::fraction},
                 .series = miss_ratio_series(grid, focus, *axis, metric)};
  };
  std::vector<Chart> charts;
  const auto add = [&](Chart chart, bool may_use_log) {
    chart.title = chart.y.label + " by capacity" + (place.empty() ? "" : ", at " + place);
    if (may_use_log) {
      use_log_if_wide(chart);
    }
    add_in_parts(charts, chart);
  };
  const Chart misses = curves_of("miss-ratio-curves", "Miss ratio", "hit_rate");
  add(misses, true);
  if (const std::optional<Chart> above = misses_above_belady(misses)) {
    add(*above, false);
  }
  add(curves_of("byte-miss-ratio-curves", "Byte miss ratio", "byte_hit_rate"), true);
  return charts;
}

std::optional<TextTable> miss_ratio_table(const SweepGrid& grid, const Cell& focus) {
  constexpr std::size_t kMostCellsToList = 30;
  const SweptAxis* axis = capacity_axis_of(grid, focus);
  const std::size_t cells = grid.results().cells.size();
  if (axis == nullptr || cells <= kMostCellsToList ||
      cells != axis->values.size() * grid.contenders(focus).size()) {
    return std::nullopt;
  }
  TextTable table{.headings = {"Capacity"}};
  for (const std::string& capacity : axis->values) {
    table.rows.push_back({capacity});
  }
  for (const Chart::Series& curve : miss_ratio_series(grid, focus, *axis, "hit_rate")) {
    table.headings.push_back(curve.name);
    for (std::size_t row = 0; row < curve.points.size(); ++row) {
      const std::optional<double>& ratio = curve.points[row].y;
      table.rows[row].emplace_back(ratio ? rounded(Share{*ratio}) : "");
    }
  }
  return table;
}

}  // namespace lakesim
