#include "report/charts/overlap.h"

#include <algorithm>
#include <cmath>

namespace lakesim {
namespace {

bool line_hides(const Chart::Series& upper, const Chart::Series& lower, const PlotAxis& up) {
  const auto lies_on_it = [&](const Chart::Point& point) {
    const auto below = std::ranges::partition_point(
        lower.points, [&](const Chart::Point& other) { return other.x < point.x; });
    return point.y && below != lower.points.end() && below->y &&
           std::abs(up.position(*point.y) - up.position(*below->y)) < 0.01;
  };
  return std::ranges::count_if(upper.points, lies_on_it) * 4 > std::ssize(upper.points) * 3;
}

}  // namespace

void dash_hiding_lines(Chart& chart, const PlotAxis& up) {
  if (chart.kind == Chart::Kind::scatter) {
    return;
  }
  for (auto upper = chart.series.begin(); upper != chart.series.end(); ++upper) {
    const auto hidden = std::count_if(chart.series.begin(), upper, [&](const Chart::Series& lower) {
      return line_hides(*upper, lower, up);
    });
    if (hidden > 0 && upper->look.dash == 1) {
      upper->look.dash = hidden == 1 ? 2 : 3;
    }
  }
}

}  // namespace lakesim
