#include "report/run/result_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "report/findings/evidence.h"
#include "report/text/quantity.h"

namespace lakesim {
namespace {

using Contenders = std::span<const Contender>;

// Fills `chart` with a group of bars for each tier or table group.
Chart bars_by_part(Chart chart, Contenders contenders, std::vector<Row> Cell::* parts,
                   std::string_view metric) {
  chart.y = metric_axis(metric);
  std::vector<std::string>& names = chart.x.categories;
  for (const Contender& contender : contenders) {
    Chart::Series series{contender.name, contender.look};
    for (const Row& part : contender.cell->*parts) {
      if (part[metric].value) {
        const auto place = std::ranges::find(names, part.name) - names.begin();
        if (place == std::ssize(names)) {
          names.push_back(part.name);
        }
        series.points.push_back(metric_point(static_cast<double>(place), part, metric));
      }
    }
    chart.series.push_back(series);
  }
  return chart;
}

Chart bars_by_policy(Contenders contenders, std::string_view metric, const char* name,
                     const char* title, const char* caption) {
  Chart chart{Chart::Kind::bar, name, title, caption};
  chart.y = metric_axis(metric);
  for (const Contender& contender : contenders) {
    if (const Row& row = contender.cell->summary; row[metric].value) {
      chart.series.push_back(
          {"",
           contender.look,
           {metric_point(static_cast<double>(chart.series.size()), row, metric)}});
      chart.x.categories.push_back(contender.name);
    }
  }
  return chart;
}

Chart query_outcomes(Contenders contenders) {
  Chart chart{Chart::Kind::stacked_bar, "query-outcomes",
              "Queries that were not correct, by outcome",
              "The rest were correct. Short and mixed reads give a wrong answer with no error."};
  chart.y = {"Share of all queries", Metric::Unit::fraction};
  // Shades that differ in lightness, and that no policy has.
  constexpr std::array<std::array<const char*, 2>, 4> kOutcomes{{{"short_read_rate", "#b2182b"},
                                                                 {"mixed_read_rate", "#f4a582"},
                                                                 {"failed_rate", "#3d4654"},
                                                                 {"stale_query_rate", "#c3cad3"}}};
  for (const auto& [metric, colour] : kOutcomes) {
    Chart::Series series{std::string(metric_named(metric).label), {colour}};
    chart.x.categories.clear();
    for (const Contender& contender : contenders) {
      if (const auto& value = contender.cell->summary[metric].value) {
        series.points.push_back({static_cast<double>(series.points.size()), value});
        chart.x.categories.push_back(contender.name);
      }
    }
    chart.series.push_back(series);
  }
  return chart;
}

Chart load_against_risk(Contenders contenders) {
  Chart chart{Chart::Kind::scatter, "load-against-risk",
              "Metastore load against unacceptable queries",
              "The lower left is best. A query is unacceptable if it is short, mixed, failed or "
              "staler than its tables allow."};
  chart.x = metric_axis("metastore_calls_per_s");
  chart.y = metric_axis(kInverted);
  std::vector<double> loads;
  for (const Contender& contender : contenders) {
    const Row& row = contender.cell->summary;
    if (const auto& load = row["metastore_calls_per_s"].value; load && row[kInverted].value) {
      chart.series.push_back(
          {contender.name, contender.look, {metric_point(*load, row, kInverted)}});
      loads.push_back(*load);
    }
  }
  if (loads.size() < 2) {
    return {};
  }
  chart.x.log =
      std::ranges::min(loads) > 0 && std::ranges::max(loads) > 10 * std::ranges::min(loads);
  chart.x.label += chart.x.log ? ", log scale" : "";
  use_log_if_wide(chart);
  return chart;
}

Chart staleness_distribution(Contenders contenders) {
  Chart chart{Chart::Kind::step, "staleness", "How old the stale look-ups were",
              "The legend gives the share of all look-ups that were stale. A policy with none has "
              "no line."};
  chart.x = {"Staleness, log scale", Metric::Unit::seconds, true};
  chart.y = {"Stale look-ups up to this age", Metric::Unit::fraction};
  // The youngest hundredth would only stretch the axis.
  double youngest = std::numeric_limits<double>::infinity();
  for (const Contender& contender : contenders) {
    youngest = std::min(
        youngest, std::max(1e-3, contender.cell->staleness.percentile(0.01).value_or(youngest)));
  }
  for (const Contender& contender : contenders) {
    const Histogram& staleness = contender.cell->staleness;
    const auto& rate = contender.cell->summary["stale_lookup_rate"].value;
    const auto all = static_cast<double>(staleness.count());
    if (!rate || all == 0) {
      continue;
    }
    Chart::Series series{fmt::format("{} ({})", contender.name, percent(*rate)), contender.look};
    double staler = 0;
    for (std::size_t i = staleness.buckets().size(); i-- > 0;) {
      const auto count = static_cast<double>(staleness.buckets()[i].count);
      if (count > 0 && staleness.buckets()[i].seconds / count > youngest / 2) {
        series.points.push_back({staleness.buckets()[i].seconds / count, 1 - staler / all});
        staler += count;
      }
    }
    series.points.push_back({youngest / 2, 1 - staler / all});
    std::ranges::reverse(series.points);
    chart.series.push_back(series);
  }
  return chart;
}

Chart over_time(Contenders contenders, std::string_view metric, const char* name,
                const char* title) {
  Chart chart{Chart::Kind::line, name, title,
              "Each point is the mean over a hundredth of the measured period."};
  const bool timed = contenders.front().cell->knows.times;
  chart.x = timed ? Chart::Axis{"Time since measuring began", Metric::Unit::seconds}
                  : Chart::Axis{"Share of the trace replayed", Metric::Unit::fraction};
  chart.y = metric_axis(metric);
  const auto column = std::ranges::count_if(
      metrics().first(metric_index(metric)),
      [](const Metric& other) { return (other.files & Metric::kTimeline) != 0; });
  for (const Contender& contender : contenders) {
    Chart::Series series{contender.name, contender.look};
    const double bin = (timed ? to_seconds(contender.cell->period.length) : 1) / Period::kBins;
    for (int i = 0; i < Period::kBins && !contender.cell->timeline.empty(); ++i) {
      const double value = contender.cell->timeline_of(i)[column];
      series.points.push_back(
          {(i + 0.5) * bin, std::isnan(value) ? std::nullopt : std::optional(value)});
    }
    if (!series.points.empty()) {
      series.points.insert(series.points.begin(), {0});
      series.points.push_back({bin * Period::kBins});
      chart.series.push_back(series);
    }
  }
  use_log_if_wide(chart);
  return chart;
}

// No one reads more parts of one chart than this, and each adds 30 KB to the page.
constexpr std::size_t kMostChartParts = 3;

}  // namespace

std::string plotted_label(std::string_view metric) {
  return metric == kInverted ? "Unacceptable queries" : std::string(metric_named(metric).label);
}

Chart::Axis metric_axis(std::string_view metric) {
  return {metric == kInverted ? plotted_label(metric) : label_with_unit(metric_named(metric)),
          metric_named(metric).unit};
}

Chart::Point metric_point(double x, const Row& row, std::string_view metric) {
  const Estimate& estimate = row[metric];
  if (metric != kInverted || !estimate.value) {
    return {x, estimate.value, estimate.interval};
  }
  const Interval range = estimate.interval.value_or(Interval{*estimate.value, *estimate.value});
  return {x, 1 - *estimate.value, Interval{1 - range.high, 1 - range.low}};
}

bool shows_something(const Chart& chart) {
  return std::ranges::any_of(chart.series, [](const Chart::Series& series) {
    return std::ranges::any_of(series.points,
                               [](const Chart::Point& point) { return point.y > 0.0; });
  });
}

bool is_flat(const Chart& chart) {
  constexpr double kVisibleChange = 0.02;
  const auto varies = [](const std::vector<double>& values) {
    return !values.empty() &&
           std::ranges::max(values) > std::ranges::min(values) * (1 + kVisibleChange);
  };
  std::vector<double> all_x;
  std::vector<double> all_y;
  bool has_moving_line = false;
  for (const Chart::Series& series : chart.series) {
    std::vector<double> line;
    for (const Chart::Point& point : series.points) {
      if (point.y) {
        all_x.push_back(point.x);
        all_y.push_back(*point.y);
        line.push_back(*point.y);
      }
    }
    has_moving_line = has_moving_line || varies(line);
  }
  switch (chart.kind) {
    case Chart::Kind::line:
      return !has_moving_line;
    case Chart::Kind::heat_map:
      return !varies(all_y);
    case Chart::Kind::scatter:
      return !varies(all_x);
    default:
      return !shows_something(chart);
  }
}

void use_log_if_wide(Chart& chart) {
  std::vector<double> values;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : series.points) {
      if (point.y) {
        values.push_back(*point.y);
      }
    }
  }
  if (!values.empty() && std::ranges::min(values) > 0 &&
      std::ranges::max(values) > 30 * std::ranges::min(values)) {
    chart.y.log = true;
    chart.y.label += ", log scale";
  }
}

void add_in_parts(std::vector<Chart>& charts, const Chart& chart) {
  if (!chart.has_values()) {
    return;
  }
  const std::size_t parts = chart.series.front().name.empty()
                                ? 1
                                : (chart.series.size() + Look::kColours - 1) / Look::kColours;
  for (std::size_t part = 0; part < std::min(parts, kMostChartParts); ++part) {
    Chart& added = charts.emplace_back(chart);
    if (parts > 1) {
      const auto some = std::span(chart.series).subspan(part * Look::kColours);
      added.series.assign(
          some.begin(), some.begin() + std::min<std::ptrdiff_t>(std::ssize(some), Look::kColours));
      added.name += part == 0 ? "" : fmt::format("-{}", part + 1);
      added.title += fmt::format(" ({} of {})", part + 1, parts);
    }
  }
}

std::vector<Chart> comparison_charts(const SweepGrid& grid, const Cell& focus) {
  const std::vector<Contender> all = grid.contenders(focus, kMostChartParts * Look::kColours);
  const std::size_t policies = grid.contenders(focus).size();
  const std::string place = grid.shared_place(focus);
  const bool has_cache =
      std::ranges::any_of(all, [](const Contender& one) { return caches_anything(*one.cell); });
  std::vector<Chart> charts;
  const auto add = [&](Chart chart, bool even_if_zero = false) {
    chart.title += place.empty() ? "" : ", at " + place;
    if (all.size() < policies) {
      chart.title += fmt::format(", for {} of {} policies", all.size(), policies);
    }
    if ((even_if_zero && has_cache) || shows_something(chart)) {
      add_in_parts(charts, chart);
    }
  };
  add(load_against_risk(all));
  add(query_outcomes(all), true);
  add(bars_by_policy(all, "short_read_rate", "short-reads", "Queries that lost rows with no error",
                     kOnIntervals));
  if (focus.tables.size() > 1 && focus.tables.size() <= 8) {
    add(bars_by_part({Chart::Kind::bar, "unacceptable-by-tables",
                      "Unacceptable queries by table group", kOnIntervals},
                     all, &Cell::tables, kInverted));
  }
  if (focus.streams.size() > 1 && focus.streams.size() <= 8) {
    add(bars_by_part({Chart::Kind::bar, "unacceptable-by-stream", "Unacceptable queries by stream",
                      kOnIntervals},
                     all, &Cell::streams, kInverted));
  }
  add(bars_by_part({Chart::Kind::bar, "hit-rate-by-tier", "Hit rate by tier",
                    "The share of each tier's look-ups that the cache answered."},
                   all, &Cell::tiers, "hit_rate"),
      true);
  add(staleness_distribution(all));
  add(over_time(all, "metastore_calls_per_s", "metastore-load", "Metastore load over time"));
  add(over_time(all, "get_calls_per_s", "metadata-gets", "GETs of metadata files over time"));
  add(over_time(all, "memory_mean_bytes", "memory", "Memory per node over time"));
  add(over_time(all, "entries_mean", "entries", "Cached entries per node over time"));
  add(over_time(all, "hit_rate", "hit-rate", "Hit rate over time"));
  return charts;
}

}  // namespace lakesim
