// One axis of a chart in gnuplot's terms: its unit, range and tick labels.
//
// gnuplot places and labels the ticks of a linear axis from a step and a format. Values are plotted
// in a unit that suits their size, such as hours or MiB, so that ticks are round in that unit. A
// log axis spans several units (1 s, 1 min, 1 h), so it gets a list of ticks, as do categories.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/charts/chart.h"

namespace lakesim {

class PlotAxis {
 public:
  enum class Ends : std::uint8_t {
    tight,  // At the least and the greatest value.
    inset,  // A little beyond them, to leave room for markers.
    round,  // At round values. A linear axis includes 0.
  };

  // Covers `values`, except those that a log axis cannot show.
  PlotAxis(Chart::Axis axis, std::span<const double> values, Ends ends);

  // The number that gnuplot is given for a value. A value beyond the axis is put at its end.
  double plotted(double value) const;

  // Where a value lies, from 0 at one end of the axis to 1 at the other.
  double position(double value) const;

  // The number of characters in the widest tick label.
  std::size_t label_width() const;

  // The commands that set up the axis that gnuplot calls `name`: x, y or cb. gnuplot lets labels
  // overlap, so only every nth tick is kept if there are more than `most_ticks`.
  std::string commands(std::string_view name, std::size_t most_ticks) const;

 private:
  struct Unit {
    double size = 1;
    std::string_view format = "%g";
  };
  struct Tick {
    double value;
    std::string label;
  };

  static Unit unit_for(Metric::Unit unit, double greatest);
  void cover_linear(Ends ends);
  void cover_log(Ends ends);

  Chart::Axis axis_;
  double low_ = 1;
  double high_ = 1;
  Unit unit_;
  double step_ = 1;          // Between the ticks of a linear axis, in `unit_`.
  std::vector<Tick> ticks_;  // If there are any, they replace the step.
};

}  // namespace lakesim
