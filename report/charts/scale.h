// Where values fall along one axis of a chart, and the ticks that name them in their unit.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/charts/chart.h"

namespace lakesim {

class AxisScale {
 public:
  struct Tick {
    double position;
    std::string label;
  };

  enum class Ends : std::uint8_t {
    tight,  // At the least and the greatest value.
    inset,  // A little beyond them, to leave room for markers.
    round,  // At round values; a linear axis takes in 0.
  };

  // Covers `values`. Those that a log axis cannot show are ignored.
  AxisScale(const Chart::Axis& axis, std::span<const double> values, Ends ends);

  // From 0 at one end to 1 at the other, and never outside.
  double position(double value) const;

  // In rising order.
  const std::vector<Tick>& ticks() const { return ticks_; }

  // Drops ticks until no labels meet on an axis that is `length` long. A label takes `fixed`, and
  // `per_column` for each column of its text.
  void thin(double length, double fixed, double per_column);

 private:
  void add_linear_ticks(Metric::Unit unit, Ends ends);
  void add_log_ticks(Metric::Unit unit);

  bool log_;
  double inset_;
  double low_ = 0;
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace lakesim
