#include "report/charts/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <vector>

#include "report/charts/axis.h"
#include "report/charts/figure.h"
#include "report/charts/gnuplot_text.h"
#include "report/charts/overlap.h"
#include "report/text/quantity.h"

namespace lakesim {
namespace {

constexpr double kCurvesHeight = 240;  // Of the plot area, in pixels.

std::string colour_of(const Look& look) { return "linecolor rgb " + gnuplot_string(look.colour); }

// Whether each point gets a marker. On a line they do if they are few.
bool has_markers(const Chart& chart, const Chart::Series& series) {
  return chart.kind == Chart::Kind::scatter ||
         (chart.kind == Chart::Kind::line && series.points.size() <= 24);
}

std::vector<Chart::Point> drawn_points(const Chart& chart, const Chart::Series& series) {
  std::vector<Chart::Point> points;
  std::ranges::copy_if(series.points, std::back_inserter(points),
                       [&](const Chart::Point& point) { return is_drawn(chart, point); });
  return points;
}

PlotAxis value_axis(const Chart& chart) {
  std::vector<double> values;
  double greatest = 0;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      values.push_back(*point.y);
      greatest = std::max(greatest, *point.y);
    }
  }
  // A very wide interval runs off the end of the axis, so that it does not flatten every value.
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      if (point.interval && chart.kind != Chart::Kind::heat_map) {
        values.push_back(greatest > 0 ? std::min(point.interval->high, 3 * greatest)
                                      : point.interval->high);
      }
    }
  }
  return {chart.y, values, PlotAxis::Ends::round};
}

// The points that have a gap on both sides, which a line alone would not show.
std::string lone_points(const Chart& chart, const Chart::Series& series, const PlotAxis& across,
                        const PlotAxis& up) {
  const auto drawn = [&](std::size_t i) {
    return i < series.points.size() && is_drawn(chart, series.points[i]);
  };
  std::string data;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    if (drawn(i) && (i == 0 || !drawn(i - 1)) && !drawn(i + 1)) {
      data += data_record({across.plotted(series.points[i].x), up.plotted(*series.points[i].y)});
    }
  }
  return data;
}

std::string curve_style(const Chart& chart, const Chart::Series& series) {
  const Look& look = series.look;
  if (chart.kind == Chart::Kind::scatter) {
    return fmt::format("with points pointtype {} pointsize {} linewidth 1.5 {}", look.marker,
                       series.points.size() == 1 ? 1.3 : 0.8, colour_of(look));
  }
  if (has_markers(chart, series)) {
    return fmt::format("with linespoints pointtype {} pointsize 0.8 linewidth 2 dashtype {} {}",
                       look.marker, look.dash, colour_of(look));
  }
  return fmt::format("with lines linewidth 1.7 dashtype {} {}", look.dash, colour_of(look));
}

void draw_curve(Figure& figure, const Chart& chart, const Chart::Series& series,
                const PlotAxis& across, const PlotAxis& up) {
  std::string path;  // In gnuplot's data, a blank line breaks a curve.
  std::string intervals;
  std::optional<double> held;
  for (const Chart::Point& point : series.points) {
    const double x = across.plotted(point.x);
    if (chart.kind == Chart::Kind::step && held) {
      path += data_record({x, *held});
    }
    held = is_drawn(chart, point) ? std::optional(up.plotted(*point.y)) : std::nullopt;
    path += held ? data_record({x, *held}) : "\n";
    intervals +=
        held && point.interval
            ? data_record({x, up.plotted(point.interval->low), up.plotted(point.interval->high)})
            : "\n";
  }
  const std::string colour = colour_of(series.look);
  if (has_markers(chart, series)) {
    figure.layer(intervals, "using 1:2:(0):($3-$2) with vectors nohead linewidth 1.2 " + colour);
  } else {
    figure.layer(
        intervals,
        "using 1:2:3 with filledcurves fillstyle transparent solid 0.18 noborder " + colour);
    figure.layer(lone_points(chart, series, across, up),
                 "with points pointtype 7 pointsize 0.3 " + colour);
  }
  figure.layer(path, curve_style(chart, series));
  figure.legend_entry(series, curve_style(chart, series));
}

Figure curves(Chart chart) {
  std::vector<double> places;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : series.points) {
      places.push_back(point.x);
    }
  }
  const bool marked = std::ranges::any_of(
      chart.series, [&](const Chart::Series& series) { return has_markers(chart, series); });
  const PlotAxis::Ends ends = marked ? PlotAxis::Ends::inset : PlotAxis::Ends::tight;
  const PlotAxis across(chart.x, places,
                        chart.kind == Chart::Kind::scatter ? PlotAxis::Ends::round : ends);
  const PlotAxis up = value_axis(chart);
  dash_hiding_lines(chart, up);
  Figure figure(chart, kCurvesHeight, across, up);
  for (const Chart::Series& series : chart.series) {
    draw_curve(figure, chart, series, across, up);
  }
  return figure;
}

// Horizontal bars, which leave room for long names. gnuplot's histograms are only vertical, so
// these are boxes. Category n is a group of bars around y = n, and the first is at the top.
class Bars {
 public:
  Bars(const Chart& chart, std::size_t bars_in_a_group, const PlotAxis& lengths)
      : lengths_(lengths),
        bar_pixels_(bars_in_a_group > 1 ? 14 : 20),
        group_pixels_(bar_pixels_ * static_cast<double>(bars_in_a_group) + kGapPixels),
        figure_(chart, group_pixels_ * static_cast<double>(chart.x.categories.size()), lengths,
                PlotAxis({.categories = chart.x.categories}, {}, PlotAxis::Ends::tight)) {
    figure_.set(fmt::format("set yrange [{}:-0.5]\nset grid noytics\nset rmargin 8\n",
                            static_cast<double>(chart.x.categories.size()) - 0.5));
  }

  // The y of the middle of a bar.
  double level(double category, std::size_t slot) const {
    return category - 0.5 +
           (kGapPixels / 2 + (static_cast<double>(slot) + 0.5) * bar_pixels_) / group_pixels_;
  }

  std::string box(double level, double from, double to) const {
    const double half = (bar_pixels_ - 2) / 2 / group_pixels_;
    const double start = lengths_.plotted(from);
    return data_record({start, level, start, lengths_.plotted(to), level - half, level + half});
  }

  void fill(std::string_view boxes, const Chart::Series& series) {
    const std::string paint = "fillstyle solid noborder " + colour_of(series.look);
    figure_.layer(boxes, "using 1:2:3:4:5:6 with boxxyerror " + paint);
    figure_.legend_entry(series, "with boxes " + paint);
  }

  void show_value(double level, double bar_end, const std::string& text) {
    figure_.note(text, fmt::format("at {},{} left offset 0.6,0 textcolor rgb '#1c2430'",
                                   lengths_.plotted(bar_end), level));
  }

  Figure& figure() { return figure_; }

 private:
  static constexpr double kGapPixels = 12;  // Between groups.

  PlotAxis lengths_;
  double bar_pixels_;
  double group_pixels_;
  Figure figure_;
};

Figure grouped_bars(const Chart& chart) {
  std::vector<std::size_t> slots(chart.x.categories.size());
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : series.points) {
      ++slots.at(static_cast<std::size_t>(point.x));
    }
  }
  const PlotAxis lengths = value_axis(chart);
  Bars bars(chart, std::ranges::max(slots), lengths);
  std::ranges::fill(slots, 0);
  std::string intervals;
  for (const Chart::Series& series : chart.series) {
    std::string boxes;
    for (const Chart::Point& point : series.points) {
      const double level = bars.level(point.x, slots[static_cast<std::size_t>(point.x)]++);
      if (!is_drawn(chart, point)) {
        continue;
      }
      const Interval range = point.interval.value_or(Interval{*point.y, *point.y});
      boxes += bars.box(level, 0, *point.y);
      if (lengths.position(range.high) - lengths.position(range.low) > 0.004) {
        intervals += data_record({lengths.plotted(range.low), level, lengths.plotted(range.high)});
      }
      bars.show_value(level, std::max({range.high, *point.y, 0.0}),
                      quantity(*point.y, chart.y.unit));
    }
    bars.fill(boxes, series);
  }
  bars.figure().layer(
      intervals, "using 1:2:($3-$1):(0) with vectors nohead linewidth 1.3 linecolor rgb '#1c2430'");
  return std::move(bars.figure());
}

Figure stacked_bars(const Chart& chart) {
  std::vector<double> totals(chart.x.categories.size());
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      totals.at(static_cast<std::size_t>(point.x)) += *point.y;
    }
  }
  Bars bars(chart, 1, PlotAxis(chart.y, totals, PlotAxis::Ends::round));
  std::vector<std::optional<double>> reached(totals.size());
  for (const Chart::Series& series : chart.series) {
    std::string boxes;
    for (const Chart::Point& point : drawn_points(chart, series)) {
      std::optional<double>& end = reached[static_cast<std::size_t>(point.x)];
      const double start = end.value_or(0);
      end = start + *point.y;
      boxes += bars.box(bars.level(point.x, 0), start, *end);
    }
    bars.fill(boxes, series);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (reached[i]) {
      bars.show_value(bars.level(static_cast<double>(i), 0), totals[i],
                      quantity(totals[i], chart.y.unit));
    }
  }
  return std::move(bars.figure());
}

Figure heat_map(const Chart& chart) {
  Chart::Axis rows{.label = chart.rows};
  for (const Chart::Series& series : chart.series) {
    rows.categories.push_back(series.name);
  }
  const PlotAxis shades = value_axis(chart);
  Figure figure(chart, std::clamp(static_cast<double>(chart.series.size()) * 30, 220.0, 300.0),
                PlotAxis(chart.x, {}, PlotAxis::Ends::tight),
                PlotAxis(rows, {}, PlotAxis::Ends::tight));
  figure.set(shades.commands("cb", 8) +
             "unset grid\nunset border\nset rmargin 6\nset colorbox noborder\n"
             "set palette maxcolors 48 defined "
             "(0 '#f3f8fc', 1 '#b3d3ea', 2 '#4f97c9', 3 '#175c9e', 4 '#0a2a57')\n");
  const bool values_fit = chart.x.categories.size() <= 7 && chart.series.size() <= 16;
  std::string cells;
  double row = 0;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      cells += data_record({point.x, row, shades.plotted(*point.y)});
      if (values_fit) {
        figure.note(quantity(*point.y, chart.y.unit),
                    fmt::format("at {},{} center textcolor rgb '{}'", point.x, row,
                                shades.position(*point.y) > 0.55 ? "#ffffff" : "#1c2430"));
      }
    }
    ++row;
  }
  figure.layer(
      cells, "using 1:2:(0.5):(0.5):3 with boxxyerror fillstyle solid noborder linecolor palette");
  return figure;
}

}  // namespace

bool is_drawn(const Chart& chart, const Chart::Point& point) {
  return point.y && std::isfinite(*point.y) && std::isfinite(point.x) &&
         (!chart.y.log || *point.y > 0) && (!chart.x.log || point.x > 0);
}

std::string chart_script(const Chart& chart, const std::filesystem::path& output) {
  switch (chart.kind) {
    case Chart::Kind::bar:
      return grouped_bars(chart).script(output);
    case Chart::Kind::stacked_bar:
      return stacked_bars(chart).script(output);
    case Chart::Kind::heat_map:
      return heat_map(chart).script(output);
    default:
      return curves(chart).script(output);
  }
}

}  // namespace lakesim
