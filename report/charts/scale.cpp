#include "report/charts/scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// All ticks of a linear axis are in one unit, the largest of which it spans a few.
struct TickUnit {
  double size = 1;
  std::string_view prefix;
  std::string_view suffix;
};

TickUnit tick_unit(Metric::Unit unit, double reach) {
  std::vector<TickUnit> units{{1}, {1e6, "", "M"}, {1e9, "", "G"}};
  if (unit == Metric::Unit::fraction) {
    units = {{0.01, "", "%"}};
  } else if (unit == Metric::Unit::dollars) {
    units = {{1, "$"}};
  } else if (unit == Metric::Unit::seconds) {
    units = {
        {1e-3, "", " ms"}, {1, "", " s"}, {60, "", " min"}, {3600, "", " h"}, {86400, "", " d"}};
  } else if (unit == Metric::Unit::bytes) {
    units = {{1, "", " B"},
             {0x1p10, "", " KiB"},
             {0x1p20, "", " MiB"},
             {0x1p30, "", " GiB"},
             {0x1p40, "", " TiB"}};
  }
  while (units.size() > 1 && reach < 2.5 * units.back().size) {
    units.pop_back();
  }
  return units.back();
}

double round_step(double least, const TickUnit& unit) {
  if (unit.suffix == " h" && least > 2 && least <= 12) {
    return least <= 3 ? 3 : 6 * std::ceil(least / 6);
  }
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double digit : {1, 2, 5}) {
    if (digit * decade >= least * (1 - 1e-9)) {
      return digit * decade;
    }
  }
  return 10 * decade;
}

// Round values for a log axis from `low` to `high`, and some beyond.
std::vector<double> log_landmarks(Metric::Unit unit, double low, double high) {
  if (unit == Metric::Unit::seconds && high / low > 300) {
    return {1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 60, 600, 3600, 21600, 86400, 604800, 8.64e6};
  }
  if (unit == Metric::Unit::seconds && low >= 1 && high / low > 4) {
    return {1,    3,     10,    30,    60,    120,    300,    900,    1800,
            3600, 10800, 21600, 43200, 86400, 259200, 604800, 2592000};
  }
  const double base = unit == Metric::Unit::bytes ? 2 : 10;
  const auto power_of = [&](double value) {
    return static_cast<int>(std::floor(std::log(value) / std::log(base)));
  };
  std::vector<double> marks;
  for (int power = power_of(low); power <= power_of(high) + 1; ++power) {
    marks.push_back(std::pow(base, power));
    if (base == 10 && high / low < 300) {
      marks.push_back(2 * std::pow(base, power));
      marks.push_back(5 * std::pow(base, power));
    }
  }
  return marks;
}

}  // namespace

AxisScale::AxisScale(const Chart::Axis& axis, std::span<const double> values, Ends ends)
    : log_(axis.log && axis.categories.empty()),
      inset_(ends == Ends::inset && axis.categories.empty() ? 0.03 : 0) {
  if (!axis.categories.empty()) {
    low_ = -0.5;
    high_ = static_cast<double>(axis.categories.size()) - 0.5;
    for (const std::string& category : axis.categories) {
      ticks_.push_back({position(static_cast<double>(ticks_.size())), shortened(category, 22)});
    }
    return;
  }
  std::vector<double> shown;
  std::ranges::copy_if(values, std::back_inserter(shown),
                       [&](double value) { return std::isfinite(value) && (!log_ || value > 0); });
  low_ = shown.empty() ? 1 : std::ranges::min(shown);
  high_ = shown.empty() ? 1 : std::ranges::max(shown);
  if (log_) {
    const double margin = high_ < low_ * 1.01 ? 2 : (ends == Ends::round ? 1.3 : 1);
    low_ /= margin;
    high_ = axis.unit == Metric::Unit::fraction ? std::max(high_, std::min(1.0, high_ * margin))
                                                : high_ * margin;
    add_log_ticks(axis.unit);
  } else {
    add_linear_ticks(axis.unit, ends);
  }
  if (!axis.ticks.empty()) {
    ticks_.clear();
    for (const double value : axis.ticks) {
      ticks_.push_back({position(value), quantity(value, axis.unit)});
    }
  }
}

void AxisScale::add_linear_ticks(Metric::Unit metric_unit, Ends ends) {
  if (ends == Ends::round || high_ - low_ <= std::abs(high_) * 1e-6) {
    low_ = std::min(low_, 0.0);
    high_ = std::max(high_, 0.0);
  }
  if (high_ - low_ < 1e-15) {
    high_ = low_ + (metric_unit == Metric::Unit::fraction ? 0.01 : 1);
  }
  const TickUnit unit = tick_unit(metric_unit, std::max(-low_, high_));
  const double step = round_step((high_ - low_) / unit.size / 6, unit);
  const double stride = step * unit.size;
  constexpr double kSlack = 1e-6;
  if (ends == Ends::round) {
    low_ = std::floor(low_ / stride + kSlack) * stride;
    high_ = std::ceil(high_ / stride - kSlack) * stride;
  }
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - kSlack)));
  for (auto i = std::llround(std::ceil(low_ / stride - kSlack));
       static_cast<double>(i) <= high_ / stride + kSlack; ++i) {
    const double amount = static_cast<double>(i) * step;
    const std::string digits = decimals == 0 || i == 0
                                   ? quantity(std::round(amount), Metric::Unit::count)
                                   : fmt::format("{:.{}f}", amount, decimals);
    ticks_.push_back(
        {position(amount * unit.size), fmt::format("{}{}{}", unit.prefix, digits, unit.suffix)});
  }
}

void AxisScale::add_log_ticks(Metric::Unit unit) {
  std::vector<double> marks = log_landmarks(unit, low_, high_);
  std::erase_if(marks, [&](double mark) { return mark < low_ * 0.999 || mark > high_ * 1.001; });
  if (marks.size() < 2) {
    marks = {low_, high_};
  }
  for (const double mark : marks) {
    ticks_.push_back({position(mark), quantity(mark, unit)});
  }
}

double AxisScale::position(double value) const {
  const double share = log_ ? std::log(std::max(value, low_) / low_) / std::log(high_ / low_)
                            : (value - low_) / (high_ - low_);
  return inset_ + (1 - 2 * inset_) * std::clamp(share, 0.0, 1.0);
}

void AxisScale::thin(double length, double fixed, double per_column) {
  const auto meet = [&](const Tick& a, const Tick& b) {
    const auto columns = static_cast<double>(display_width(a.label) + display_width(b.label));
    return (b.position - a.position) * length < fixed + per_column * columns / 2;
  };
  // Every nth is kept, so that regular ticks stay regular.
  for (std::size_t nth = 1; nth <= ticks_.size(); ++nth) {
    std::vector<Tick> kept;
    for (std::size_t i = 0; i < ticks_.size(); i += nth) {
      kept.push_back(ticks_[i]);
    }
    if (std::ranges::adjacent_find(kept, meet) == kept.end()) {
      ticks_ = std::move(kept);
      return;
    }
  }
}

}  // namespace lakesim
