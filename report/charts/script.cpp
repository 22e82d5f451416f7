#include "report/charts/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <iterator>

#include "report/charts/canvas.h"
#include "report/charts/overlap.h"
#include "report/charts/scale.h"
#include "report/text/quantity.h"

namespace lakesim {
namespace {

constexpr double kAreaHeight = 240;

std::string data_record(std::initializer_list<double> numbers) {
  std::string record;
  for (const double number : numbers) {
    record += fmt::format("{:.5f} ", number);
  }
  return record + '\n';
}

std::vector<Chart::Point> drawn_points(const Chart& chart, const Chart::Series& series) {
  std::vector<Chart::Point> points;
  std::ranges::copy_if(series.points, std::back_inserter(points),
                       [&](const Chart::Point& point) { return is_drawn(chart, point); });
  return points;
}

AxisScale value_scale(const Chart& chart) {
  std::vector<double> values;
  double greatest = 0;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      values.push_back(*point.y);
      greatest = std::max(greatest, *point.y);
    }
  }
  // A very wide interval runs off the top rather than flatten every value.
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      if (point.interval && chart.kind != Chart::Kind::heat_map) {
        values.push_back(greatest > 0 ? std::min(point.interval->high, 3 * greatest)
                                      : point.interval->high);
      }
    }
  }
  return {chart.y, values, AxisScale::Ends::round};
}

// Those with a gap on both sides, which a line alone would not show.
std::string lone_points(const Chart& chart, const Chart::Series& series, const AxisScale& across,
                        const AxisScale& up) {
  const auto drawn = [&](std::size_t i) {
    return i < series.points.size() && is_drawn(chart, series.points[i]);
  };
  std::string data;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    if (drawn(i) && (i == 0 || !drawn(i - 1)) && !drawn(i + 1)) {
      data += data_record({across.position(series.points[i].x), up.position(*series.points[i].y)});
    }
  }
  return data;
}

void draw_curve(Canvas& canvas, const Chart& chart, const Chart::Series& series,
                const AxisScale& across, const AxisScale& up) {
  std::string path;
  std::string ranges;
  std::optional<double> held;
  for (const Chart::Point& point : series.points) {
    const double x = across.position(point.x);
    if (chart.kind == Chart::Kind::step && held) {
      path += data_record({x, *held});
    }
    held = is_drawn(chart, point) ? std::optional(up.position(*point.y)) : std::nullopt;
    path += held ? data_record({x, *held}) : "\n";
    ranges +=
        held && point.interval
            ? data_record({x, up.position(point.interval->low), up.position(point.interval->high)})
            : "\n";
  }
  const Look& look = series.look;
  const std::string colour = "lc rgb " + gnuplot_string(look.colour);
  const bool scatter = chart.kind == Chart::Kind::scatter;
  const bool marked = has_markers(chart, series);
  canvas.layer(ranges,
               marked
                   ? "using 1:2:(0):($3-$2) with vectors nohead lw 1.2 " + colour
                   : "using 1:2:3 with filledcurves fs transparent solid 0.18 noborder " + colour);
  if (!scatter) {
    canvas.layer(path,
                 fmt::format("with lines lw {} dt {} {}", marked ? 2 : 1.7, look.dash, colour));
  }
  if (!marked) {
    canvas.layer(lone_points(chart, series, across, up), "with points pt 7 ps 0.3 " + colour);
  } else {
    canvas.layer(path, fmt::format("with points pt {} ps {} lw 1.5 {}", look.marker,
                                   scatter && series.points.size() == 1 ? 1.3 : 0.8, colour));
  }
}

Canvas curves(Chart chart) {
  std::vector<double> places;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : series.points) {
      places.push_back(point.x);
    }
  }
  const bool marked = std::ranges::any_of(
      chart.series, [&](const Chart::Series& series) { return has_markers(chart, series); });
  const AxisScale::Ends ends = marked ? AxisScale::Ends::inset : AxisScale::Ends::tight;
  const AxisScale across(chart.x, places,
                         chart.kind == Chart::Kind::scatter ? AxisScale::Ends::round : ends);
  const AxisScale up = value_scale(chart);
  dash_hiding_lines(chart, up);
  Canvas canvas(chart, kAreaHeight);
  canvas.left_axis(up, chart.y.label, true, 28);
  canvas.bottom_axis(across, chart.x.label, true);
  for (const Chart::Series& series : chart.series) {
    draw_curve(canvas, chart, series, across, up);
  }
  return canvas;
}

// Bars lie down, so that long names can be read. The first category is at the top.
class BarLayout {
 public:
  BarLayout(const Chart& chart, std::size_t bars_in_a_group, const AxisScale& lengths)
      : thickness_(bars_in_a_group > 1 ? 14 : 20),
        group_(thickness_ * static_cast<double>(bars_in_a_group) + 12),
        height_(group_ * static_cast<double>(chart.x.categories.size())),
        canvas_(chart, height_) {
    Chart::Axis names = chart.x;
    std::ranges::reverse(names.categories);
    canvas_.left_axis(AxisScale(names, {}, AxisScale::Ends::tight), "", false, 68);
    canvas_.bottom_axis(lengths, chart.y.label, true);
  }

  // Of the middle of a bar.
  double level(double category, std::size_t slot) const {
    return 1 - (category * group_ + 6 + (static_cast<double>(slot) + 0.5) * thickness_) / height_;
  }

  std::string box(double level, double from, double to) const {
    const double half = (thickness_ - 2) / 2 / height_;
    return data_record({from, level, from, to, level - half, level + half});
  }

  void fill(std::string_view boxes, const Look& look) {
    canvas_.layer(boxes, "using 1:2:3:4:5:6 with boxxyerror fs solid noborder lc rgb " +
                             gnuplot_string(look.colour));
  }

  void figure(double level, double after, const std::string& text) {
    canvas_.note(after + 0.015, level, text, "left tc rgb '#1c2430'");
  }

  Canvas& canvas() { return canvas_; }

 private:
  double thickness_;
  double group_;
  double height_;
  Canvas canvas_;
};

Canvas grouped_bars(const Chart& chart) {
  std::vector<std::size_t> slots(chart.x.categories.size());
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : series.points) {
      ++slots.at(static_cast<std::size_t>(point.x));
    }
  }
  const AxisScale lengths = value_scale(chart);
  BarLayout layout(chart, std::ranges::max(slots), lengths);
  std::ranges::fill(slots, 0);
  std::string ranges;
  for (const Chart::Series& series : chart.series) {
    std::string boxes;
    for (const Chart::Point& point : series.points) {
      const double level = layout.level(point.x, slots[static_cast<std::size_t>(point.x)]++);
      if (!is_drawn(chart, point)) {
        continue;
      }
      const Interval range = point.interval.value_or(Interval{*point.y, *point.y});
      boxes += layout.box(level, lengths.position(0), lengths.position(*point.y));
      if (lengths.position(range.high) - lengths.position(range.low) > 0.004) {
        ranges += data_record({lengths.position(range.low), level, lengths.position(range.high)});
      }
      layout.figure(level, lengths.position(std::max({range.high, *point.y, 0.0})),
                    quantity(*point.y, chart.y.unit));
    }
    layout.fill(boxes, series.look);
  }
  layout.canvas().layer(ranges,
                        "using 1:2:($3-$1):(0) with vectors nohead lw 1.3 lc rgb '#1c2430'");
  return std::move(layout.canvas());
}

Canvas stacked_bars(const Chart& chart) {
  std::vector<double> totals(chart.x.categories.size());
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      totals.at(static_cast<std::size_t>(point.x)) += *point.y;
    }
  }
  const AxisScale lengths(chart.y, totals, AxisScale::Ends::round);
  BarLayout layout(chart, 1, lengths);
  std::vector<std::optional<double>> reached(totals.size());
  for (const Chart::Series& series : chart.series) {
    std::string boxes;
    for (const Chart::Point& point : drawn_points(chart, series)) {
      std::optional<double>& end = reached[static_cast<std::size_t>(point.x)];
      const double start = end.value_or(0);
      end = start + *point.y;
      boxes +=
          layout.box(layout.level(point.x, 0), lengths.position(start), lengths.position(*end));
    }
    layout.fill(boxes, series.look);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (reached[i]) {
      layout.figure(layout.level(static_cast<double>(i), 0), lengths.position(totals[i]),
                    quantity(totals[i], chart.y.unit));
    }
  }
  return std::move(layout.canvas());
}

Canvas heat_map(const Chart& chart) {
  Chart::Axis rows;
  for (const Chart::Series& series : chart.series) {
    rows.categories.push_back(series.name);
  }
  const AxisScale across(chart.x, {}, AxisScale::Ends::tight);
  const AxisScale up(rows, {}, AxisScale::Ends::tight);
  const AxisScale shades = value_scale(chart);
  const auto height = static_cast<double>(chart.series.size());
  Canvas canvas(chart, std::clamp(height * 30, 130.0, 300.0));
  canvas.left_axis(up, chart.rows, false, 34);
  canvas.bottom_axis(across, chart.x.label, false);
  canvas.shade_key(shades, chart.y.label);
  const bool roomy = chart.x.categories.size() <= 7 && chart.series.size() <= 16;
  std::string boxes;
  double row = 0;
  for (const Chart::Series& series : chart.series) {
    for (const Chart::Point& point : drawn_points(chart, series)) {
      const double x = across.position(point.x);
      const double y = up.position(row);
      const double shade = shades.position(*point.y);
      boxes += data_record({x, y, across.position(point.x - 0.5), across.position(point.x + 0.5),
                            up.position(row - 0.5), up.position(row + 0.5), shade});
      if (roomy) {
        canvas.note(x, y, quantity(*point.y, chart.y.unit),
                    shade > 0.55 ? "center tc rgb '#ffffff'" : "center tc rgb '#1c2430'");
      }
    }
    ++row;
  }
  canvas.layer(boxes, "using 1:2:3:4:5:6:7 with boxxyerror fs solid noborder lc palette");
  return canvas;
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
