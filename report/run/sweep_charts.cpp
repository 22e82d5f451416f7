#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/run/miss_ratio_curves.h"
#include "report/run/result_charts.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::array<std::string_view, 8> kSweptMetrics{
    "hit_rate",    "metastore_calls_per_s", "short_read_rate", "acceptable_rate",
    "failed_rate", "stale_lookup_rate",     "planning_p99_s",  "memory_peak_bytes"};
constexpr std::size_t kMappedMetrics = 4;  // The first of those.
constexpr std::size_t kMostPlottedAxes = 4;

// Part of a file name that is safe whatever the path holds, and differs from axis to axis.
std::string axis_stem(const SweepGrid& grid, const SweptAxis& axis) {
  const auto stem_of = [](const SweptAxis& one) {
    std::string stem = absl::AsciiStrToLower(one.name.substr(0, 40));
    std::ranges::replace_if(
        stem, [](unsigned char byte) { return !absl::ascii_isalnum(byte); }, '-');
    return stem;
  };
  const bool shared = std::ranges::count(grid.axes(), stem_of(axis), stem_of) > 1;
  return shared ? fmt::format("{}-{}", stem_of(axis), axis.index + 1) : stem_of(axis);
}

std::string metric_stem(std::string_view metric) {
  return (metric == kInverted ? "un" : "") + absl::StrReplaceAll(std::string(metric), {{"_", "-"}});
}

std::string axis_title(const SweptAxis& axis) {
  return axis.path == "ttl" ? "TTL" : shortened(axis.name, 40);
}

Chart::Axis evenly_spaced(const SweptAxis& axis) {
  return {.label = axis_title(axis) + (axis.unit == Metric::Unit::entries ? " (entries)" : ""),
          .categories = axis.values};
}

// A numeric axis if the values allow one. If they include `never`, or 0 among values that need a
// log scale, they are spaced evenly as categories.
Chart::Axis swept_ruler(const SweptAxis& axis) {
  const std::vector<double>& numbers = axis.numbers;
  if (numbers.empty() || !std::isfinite(numbers.back())) {
    return evenly_spaced(axis);
  }
  const auto positive = std::ranges::upper_bound(numbers, 0.0);
  const bool crowded = positive != numbers.end() && numbers.back() >= 10 * *positive &&
                       numbers[(numbers.size() - 1) / 2] < numbers.back() / 4;
  if (crowded && positive != numbers.begin()) {
    return evenly_spaced(axis);
  }
  Chart::Axis ruler{evenly_spaced(axis).label, axis.unit, crowded};
  ruler.label += axis.unit == Metric::Unit::per_second ? " (per second)" : "";
  ruler.label += crowded ? ", log scale" : "";
  if (numbers.size() <= 6) {
    ruler.ticks = numbers;
  }
  return ruler;
}

// If there is only one policy, it gets a line for each value of another axis that has few enough.
const SweptAxis* axis_for_lines(const SweepGrid& grid, const SweptAxis& along) {
  if (grid.contending_axis() != nullptr || grid.results().policies.size() > 1) {
    return grid.contending_axis();
  }
  const auto found = std::ranges::find_if(grid.axes(), [&](const SweptAxis& axis) {
    return &axis != &along && axis.values.size() <= Look::kColours;
  });
  return found == grid.axes().end() ? nullptr : &*found;
}

std::vector<Contender> swept_lines(const SweepGrid& grid, const Cell& focus, const SweptAxis* by) {
  if (by == nullptr || by == grid.contending_axis()) {
    return grid.contenders(focus);
  }
  std::vector<Contender> lines;
  for (const std::string& value : by->values) {
    if (const Cell* cell = grid.moved(focus, *by, value)) {
      lines.push_back(
          {fmt::format("{} {}", axis_title(*by), value), Look::numbered(lines.size()), cell});
    }
  }
  return lines;
}

Chart::Series series_along(const SweepGrid& grid, const Contender& line, const SweptAxis& axis,
                           bool spaced_evenly, std::string_view metric) {
  Chart::Series series{line.name, line.look};

  for (std::size_t i = 0; i < axis.values.size(); ++i) {
    if (const Cell* cell = grid.moved(*line.cell, axis, axis.values[i])) {
      series.points.push_back(metric_point(spaced_evenly ? static_cast<double>(i) : axis.numbers[i],
                                           cell->summary, metric));
    }
  }
  return series;
}

std::string held_at(const SweepGrid& grid, const Cell& focus, const SweptAxis* first,
                    const SweptAxis* second) {
  const std::string place = grid.place(focus, [&](const SweptAxis& axis) {
    return &axis != first && &axis != second && &axis != grid.contending_axis();
  });
  return place.empty() ? "" : ", at " + place;
}

// Prepares the chart's value axis, and says whether the chart is worth showing. A hit rate always
// is, even at zero.
bool fit_for_showing(Chart& chart, std::string_view metric) {
  if (metric == "hit_rate") {
    return chart.has_values();
  }
  if (chart.kind != Chart::Kind::bar) {
    use_log_if_wide(chart);
  }
  return shows_something(chart);
}

void add_curves(std::vector<Chart>& charts, const SweepGrid& grid, const Cell& focus,
                const SweptAxis& axis) {
  const SweptAxis* by = axis_for_lines(grid, axis);
  for (const std::string_view metric : kSweptMetrics) {
    const bool as_bars = axis.numbers.empty() && axis.values.size() <= 8;
    Chart chart{as_bars ? Chart::Kind::bar : Chart::Kind::line,
                fmt::format("{}-by-{}", metric_stem(metric), axis_stem(grid, axis)),
                fmt::format("{} by {}{}", plotted_label(metric), axis_title(axis),
                            held_at(grid, focus, &axis, by)),
                metric_named(metric).has_interval ? kOnIntervals : "",
                swept_ruler(axis),
                metric_axis(metric)};
    for (const Contender& line : swept_lines(grid, focus, by)) {
      chart.series.push_back(series_along(grid, line, axis, !chart.x.categories.empty(), metric));
    }
    if (fit_for_showing(chart, metric)) {
      add_in_parts(charts, chart);
    }
  }
}

void add_heat_maps(std::vector<Chart>& charts, const SweepGrid& grid, const Cell& focus,
                   const SweptAxis& rows, const SweptAxis& columns) {
  for (const std::string_view metric : std::span(kSweptMetrics).first(kMappedMetrics)) {
    Chart chart{Chart::Kind::heat_map,
                metric_stem(metric) + "-map",
                fmt::format("{} of {}{}", plotted_label(metric), grid.contender(focus).name,
                            held_at(grid, focus, &rows, &columns)),
                "A blank cell has no value.",
                evenly_spaced(columns),
                metric_axis(metric),
                evenly_spaced(rows).label};
    for (const std::string& value : rows.values) {
      if (const Cell* cell = grid.moved(focus, rows, value)) {
        chart.series.push_back(series_along(grid, {value, {}, cell}, columns, true, metric));
      }
    }
    if (fit_for_showing(chart, metric)) {
      charts.push_back(chart);
    }
  }
}

// A sweep within one policy leaves the others flat, so its map shows that policy.
const Cell* cell_to_map(const SweepGrid& grid, const Cell& focus,
                        std::span<const SweptAxis* const> axes) {
  for (const Contender& contender : grid.contenders(focus)) {
    const auto is_its_own = [&](const SweptAxis* axis) {
      return axis->path.starts_with("policies." + contender.cell->policy + ".");
    };
    if (grid.contending_axis() == nullptr && std::ranges::any_of(axes, is_its_own)) {
      return contender.cell;
    }
  }
  return &focus;
}

}  // namespace

std::vector<Chart> sweep_charts(const SweepGrid& grid, const Cell& focus) {
  std::vector<const SweptAxis*> axes;
  for (const SweptAxis& axis : grid.axes()) {
    if (&axis != grid.contending_axis() && axes.size() < kMostPlottedAxes) {
      axes.push_back(&axis);
    }
  }
  std::vector<Chart> charts = miss_ratio_charts(grid, focus);
  for (const SweptAxis* axis : axes) {
    add_curves(charts, grid, focus, *axis);
  }
  if (axes.size() >= 2) {
    add_heat_maps(charts, grid, *cell_to_map(grid, focus, std::span(axes).first(2)), *axes[0],
                  *axes[1]);
  }
  return charts;
}

}  // namespace lakesim
