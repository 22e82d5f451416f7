#include "analysis/inspect/zipf_fit.h"

#include <algorithm>
#include <cmath>

namespace lakesim {

std::optional<double> fit_zipf_exponent(std::span<const std::int64_t> uses) {
  double count = 0;
  double x_sum = 0;
  double y_sum = 0;
  double xx_sum = 0;
  double xy_sum = 0;
  for (const std::int64_t used : uses) {
    if (used < 2 || count == 1000) {
      break;
    }
    const double x = std::log(++count);
    const double y = std::log(static_cast<double>(used));
    x_sum += x;
    y_sum += y;
    xx_sum += x * x;
    xy_sum += x * y;
  }
  if (count < 3) {
    return std::nullopt;
  }
  return std::max(0.0, (x_sum * y_sum - count * xy_sum) / (count * xx_sum - x_sum * x_sum));
}

}  // namespace lakesim
