#include "report/tune/tuning_charts.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/text/quantity.h"
#include "report/tune/tuning_tables.h"

namespace lakesim {

Chart frontier_chart(const Tuning& tuning) {
  const Target& across = tuning.trade_off.target;
  const Target& up = tuning.goal.objective;
  const auto axis_of = [](const Target& target) {
    return Chart::Axis{
        (target.group ? *target.group + ": " : "") + label_with_unit(target.declared()),
        target.declared().unit};
  };
  Chart chart{.kind = Chart::Kind::scatter,
              .name = "frontier",
              .title = "What each gain costs",
              .x = axis_of(across),
              .y = axis_of(up),
              .series = {{"Other trials", {"#999999", 6}},
                         {"Frontier", Look::numbered(0)},
                         {"Start", Look::numbered(1)},
                         {tuning.succeeded ? "Winner" : "Closest", Look::numbered(2)}}};
  // Shares near 100% would crowd one edge, so the axis shows what is missing.
  const bool shows_rest = across.declared().unit == Metric::Unit::fraction &&
                          across.declared().better == Metric::Better::higher;
  if (shows_rest) {
    chart.x.label = across.declared().name == "acceptable_rate" && !across.group
                        ? "Answers that are not acceptable"
                        : chart.x.label + ", short of 100% by";
  }
  const auto add = [&](std::size_t series, const Cell& cell) {
    if (const std::optional<double> x = across.value_in(cell)) {
      chart.series[series].points.push_back({shows_rest ? 1 - *x : *x, up.value_in(cell)});
    }
  };
  for (const TriedChoice& tried : tuning.tried) {
    add(tried.choice == tuning.winner ? 3 : tried.is_on_frontier ? 1 : 0, tried.cell);
  }
  add(2, tuning.start_cell);
  // A logarithmic axis has no place for 0, and the winner must be seen.
  const auto is_above_zero = [](const Chart::Point& point) { return point.x > 0; };
  chart.x.log = std::ranges::all_of(chart.series.back().points, is_above_zero);
  const bool hides_some =
      chart.x.log && !std::ranges::all_of(chart.series, [&](const Chart::Series& each) {
        return std::ranges::all_of(each.points, is_above_zero);
      });
  chart.caption = fmt::format("Each point is one choice of settings that was simulated.{}",
                              hides_some ? " Those at 0 on the horizontal axis are left out." : "");
  return chart;
}

Chart requests_chart(const Tuning& tuning) {
  const Metric& requests = metric_named("requests_per_s");
  Chart chart{.kind = Chart::Kind::bar,
              .name = "requests",
              .title = "Requests to the metastore and the object store",
              .y = {label_with_unit(requests), requests.unit},
              .series = {{"", Look::numbered(0)}}};
  const auto add = [&](const std::string& name, const Cell& cell) {
    chart.series.front().points.push_back(
        {static_cast<double>(chart.x.categories.size()), cell.summary[requests.name].value});
    chart.x.categories.push_back(name);
  };
  if (tuning.no_cache_cell && tuning.succeeded) {
    add("No cache", *tuning.no_cache_cell);
    add("Today", tuning.start_cell);
    add("These settings", tuning.winner_cell);
    for (const WhatIf& what_if : tuning.what_ifs) {
      add(what_if_name(what_if), what_if.cell);
    }
  }
  return chart;
}

}  // namespace lakesim
