#include "report/charts/axis.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "report/charts/gnuplot_text.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::size_t kWidestTickLabel = 22;
constexpr double kInset = 0.03;
constexpr double kTolerance = 1e-6;  // For rounding errors, as a share of a step.

// The smallest round step of at least `least`. gnuplot's own choice gives up to ten ticks, however
// narrow the plot is, and counts hours in fives.
double round_step(double least, bool in_hours) {
  if (in_hours && least > 2 && least <= 12) {
    return least <= 3 ? 3 : 6 * std::ceil(least / 6);
  }
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double digit : {1, 2, 5}) {
    if (digit * decade >= least * (1 - kTolerance)) {
      return digit * decade;
    }
  }
  return 10 * decade;
}

// The round values from `low` to `high` on a log axis, or else those two.
std::vector<double> log_ticks(Metric::Unit unit, double low, double high) {
  std::vector<double> ticks;
  if (unit == Metric::Unit::seconds && high / low > 300) {
    ticks = {1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 60, 600, 3600, 21600, 86400, 604800, 8.64e6};
  } else if (unit == Metric::Unit::seconds && low >= 1 && high / low > 4) {
    ticks = {1,    3,     10,    30,    60,    120,    300,    900,    1800,
             3600, 10800, 21600, 43200, 86400, 259200, 604800, 2592000};
  } else {
    const double base = unit == Metric::Unit::bytes ? 2 : 10;
    for (int power = static_cast<int>(std::floor(std::log(low) / std::log(base)));
         std::pow(base, power) <= high * 1.001; ++power) {
      ticks.push_back(std::pow(base, power));
      if (base == 10 && high / low < 300) {
        ticks.insert(ticks.end(), {2 * std::pow(base, power), 5 * std::pow(base, power)});
      }
    }
  }
  std::erase_if(ticks, [&](double tick) { return tick < low * 0.999 || tick > high * 1.001; });
  return ticks.size() < 2 ? std::vector{low, high} : ticks;
}

}  // namespace

// The largest unit of which the axis spans a few.
PlotAxis::Unit PlotAxis::unit_for(Metric::Unit unit, double greatest) {
  std::vector<Unit> units{{}, {1e3, "%gk"}, {1e6, "%gM"}, {1e9, "%gG"}};
  if (unit == Metric::Unit::fraction) {
    units = {{0.01, "%g%%"}};
  } else if (unit == Metric::Unit::dollars) {
    units = {{1, "$%g"}, {1e3, "$%gk"}};
  } else if (unit == Metric::Unit::seconds) {
    units = {{1e-3, "%g ms"}, {1, "%g s"}, {60, "%g min"}, {3600, "%g h"}, {86400, "%g d"}};
  } else if (unit == Metric::Unit::bytes) {
    units = {{1, "%g B"},
             {0x1p10, "%g KiB"},
             {0x1p20, "%g MiB"},
             {0x1p30, "%g GiB"},
             {0x1p40, "%g TiB"}};
  }
  while (units.size() > 1 && greatest < 2.5 * units.back().size) {
    units.pop_back();
  }
  return units.back();
}

PlotAxis::PlotAxis(Chart::Axis axis, std::span<const double> values, Ends ends)
    : axis_(std::move(axis)) {
  if (!axis_.categories.empty()) {
    axis_.log = false;
    low_ = -0.5;
    high_ = static_cast<double>(axis_.categories.size()) - 0.5;
    for (const std::string& category : axis_.categories) {
      ticks_.push_back({static_cast<double>(ticks_.size()), category});
    }
    return;
  }
  std::vector<double> shown;
  std::ranges::copy_if(values, std::back_inserter(shown), [&](double value) {
    return std::isfinite(value) && (!axis_.log || value > 0);
  });
  if (!shown.empty()) {
    low_ = std::ranges::min(shown);
    high_ = std::ranges::max(shown);
  }
  if (axis_.log) {
    cover_log(ends);
  } else {
    cover_linear(ends);
  }
  for (const double value : axis_.ticks) {
    ticks_.push_back({value, quantity(value, axis_.unit)});
  }
}

void PlotAxis::cover_linear(Ends ends) {
  if (ends == Ends::round || high_ - low_ <= std::abs(high_) * 1e-6) {
    low_ = std::min(low_, 0.0);
    high_ = std::max(high_, 0.0);
  }
  if (high_ - low_ < 1e-15) {
    high_ = low_ + (axis_.unit == Metric::Unit::fraction ? 0.01 : 1);
  }
  unit_ = unit_for(axis_.unit, std::max(-low_, high_));
  step_ = round_step((high_ - low_) / unit_.size / 6, unit_.format.ends_with(" h"));
  if (ends == Ends::round) {
    const double stride = step_ * unit_.size;
    low_ = std::floor(low_ / stride + kTolerance) * stride;
    high_ = std::ceil(high_ / stride - kTolerance) * stride;
  }
  const double margin = ends == Ends::inset ? kInset * (high_ - low_) : 0;
  low_ -= margin;
  high_ += margin;
}

void PlotAxis::cover_log(Ends ends) {
  double margin =
      ends == Ends::round ? 1.3 : std::pow(high_ / low_, ends == Ends::inset ? kInset : 0);
  margin = high_ < low_ * 1.01 ? 2 : margin;
  low_ /= margin;
  high_ = axis_.unit == Metric::Unit::fraction && ends == Ends::round
              ? std::max(high_, std::min(1.0, high_ * margin))
              : high_ * margin;
  if (axis_.ticks.empty()) {
    axis_.ticks = log_ticks(axis_.unit, low_, high_);
  }
}

double PlotAxis::plotted(double value) const { return std::clamp(value, low_, high_) / unit_.size; }

double PlotAxis::position(double value) const {
  return axis_.log ? std::log(plotted(value) / low_) / std::log(high_ / low_)
                   : (value - low_) / (high_ - low_);
}

std::size_t PlotAxis::label_width() const {
  std::size_t widest = 0;
  for (const Tick& tick : ticks_) {
    widest = std::max(widest, std::min(display_width(tick.label), kWidestTickLabel));
  }
  const std::string digits = fmt::format("{:.12g}", std::floor(plotted(high_)) + step_);
  return ticks_.empty() ? digits.size() + unit_.format.size() - std::string_view("%g").size()
                        : widest;
}

std::string PlotAxis::commands(std::string_view name, std::size_t most_ticks) const {
  const std::string commands = fmt::format(
      "set {0}label {1} textcolor rgb '#46505c'\n{2}set logscale {0}\nset {0}range "
      "[{3}:{4}]\n",
      name, gnuplot_label(axis_.label, name == "x" ? 64 : 36), axis_.log ? "" : "un", plotted(low_),
      plotted(high_));
  const std::size_t gaps =
      ticks_.empty() ? static_cast<std::size_t>((high_ - low_) / unit_.size / step_ + kTolerance)
                     : ticks_.size() - 1;
  const std::size_t nth = gaps / std::max<std::size_t>(most_ticks, 1) + 1;
  if (ticks_.empty()) {
    // Below 0.0001, %g would switch to an exponent.
    const std::string digits =
        step_ < 1e-4 ? fmt::format("%.{}f", std::ceil(-std::log10(step_) - kTolerance)) : "%g";
    return commands + fmt::format("set {}tics {:e} format '{}'\n", name,
                                  step_ * static_cast<double>(nth),
                                  absl::StrReplaceAll(std::string(unit_.format), {{"%g", digits}}));
  }
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < ticks_.size(); i += nth) {
    kept.push_back(fmt::format("{} {}", gnuplot_tick_label(ticks_[i].label, kWidestTickLabel),
                               plotted(ticks_[i].value)));
  }
  return commands + fmt::format("set {}tics ({})\n", name, fmt::join(kept, ", "));
}

}  // namespace lakesim
