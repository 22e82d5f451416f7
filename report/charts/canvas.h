// One picture in gnuplot's language: a title and a legend over a plot area, whose coordinates run
// from 0 to 1 both ways. Text is laid out here, as gnuplot can only guess how wide it is in SVG.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/charts/chart.h"
#include "report/charts/scale.h"

namespace lakesim {

// A string literal in which nothing is a command, macro, substitution or markup.
std::string gnuplot_string(std::string_view text);

// Whether each point gets a marker. On a line they do if they are few.
inline bool has_markers(const Chart& chart, const Chart::Series& series) {
  return chart.kind == Chart::Kind::scatter ||
         (chart.kind == Chart::Kind::line && series.points.size() <= 24);
}

class Canvas {
 public:
  // In pixels. The picture is narrow so that a phone can show it whole.
  static constexpr double kWidth = 540;
  static constexpr double kColumn = 7.6;  // What a character takes, at most, on average.
  static constexpr double kLine = 18;

  // Adds the chart's title and legend.
  Canvas(const Chart& chart, double area_height);

  // The left axis comes first, as it decides how wide the area is. `right` is the margin there.
  void left_axis(AxisScale scale, std::string_view label, bool grid, double right);
  void bottom_axis(AxisScale scale, std::string_view label, bool grid);

  // A strip under the bottom axis that explains the shades of layers drawn with `palette`.
  void shade_key(AxisScale scale, std::string_view label);

  // Draws `data`, which has a record on each line, with what follows the data's name in `plot`.
  void layer(std::string_view data, std::string_view style);

  // Small text at a point of the area. `style` is further options of `set label`.
  void note(double x, double y, std::string_view text, std::string_view style);

  std::string script(const std::filesystem::path& output) const;

 private:
  // Text at a place in the picture, in pixels from its top left.
  struct Lettering {
    double x;
    double y;
    std::string text;
    std::string style;
    std::optional<Look> line;  // A sample to draw through the place.
  };

  void add_legend(const Chart& chart);
  double area_width() const { return kWidth - left_ - right_; }

  double top_ = 0;
  double area_height_;
  double bottom_ = 0;
  double left_ = 0;
  double right_ = 0;
  double shade_key_at_ = 0;  // From the top; 0 if there is none.
  std::vector<Lettering> letterings_;
  std::string commands_;
  std::vector<std::string> layers_;
};

}  // namespace lakesim
