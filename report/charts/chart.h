// Charts as plain values, and their drawing as SVG by gnuplot. Any text may come from users.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/metric.h"
#include "experiment/results.h"

namespace lakesim {

// The colour, marker and dash that distinguish a series.
struct Look {
  static constexpr std::size_t kColours = 10;

  // Colours that colour-blind readers can tell apart, each with its own marker. After kColours they
  // repeat, with dashed lines.
  static Look numbered(std::size_t index);

  std::string colour = "#0072b2";
  int marker = 7;  // gnuplot's point type.
  int dash = 1;    // gnuplot's dash type.
};

struct Chart {
  enum class Kind : std::uint8_t {
    line,         // With markers and interval bars if the points are few, else a band.
    step,         // Each value holds until the next x.
    bar,          // Horizontal, grouped by the categories of `x`.
    stacked_bar,  // Horizontal, one for each category of `x`.
    scatter,
    heat_map,  // A row for each series, from the bottom, and a column for each category of `x`.
  };

  struct Axis {
    std::string label;
    Metric::Unit unit = Metric::Unit::count;  // Tick labels show this unit.
    bool log = false;                         // Then values of 0 or less are left out.
    std::vector<std::string> categories;      // If any, values are positions in this list.
    std::vector<double> ticks;                // If none, round ones are chosen.
  };

  struct Point {
    double x = 0;
    std::optional<double> y;  // None leaves a gap.
    std::optional<Interval> interval;
  };

  struct Series {
    std::string name;  // For the legend, which leaves out a series with none.
    Look look;
    std::vector<Point> points;
  };

  Kind kind = Kind::line;
  std::string name;  // The file's name, without ".svg". It must not come from users.
  std::string title;
  std::string caption;  // For a page to show under it.
  Axis x;
  Axis y;            // The values; a heat map shows them as shades.
  std::string rows;  // What a heat map's rows are.
  std::vector<Series> series;

  bool has_values() const;
};

// The SVG of each chart, all from one gnuplot process. It is empty for a chart without values, and
// for any that gnuplot did not finish, in which case one warning says why.
std::vector<std::string> draw_charts(std::span<const Chart> charts,
                                     std::vector<std::string>& warnings);

// As draw_charts, and writes those that are not empty to `folder`/NAME.svg. Throws InputError.
std::vector<std::string> write_charts(std::span<const Chart> charts,
                                      const std::filesystem::path& folder,
                                      std::vector<std::string>& warnings);

}  // namespace lakesim
