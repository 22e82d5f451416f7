#include "report/cell_sentences.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "report/quantity.h"
#include "report/text_layout.h"

namespace lakesim {
namespace {

struct WrongAnswer {
  std::string_view metric;
  std::string_view noun;
  std::string_view predicate;
};

constexpr std::array<WrongAnswer, 4> kWrongAnswers{{
    {"short_read_rate", "short reads", "lose rows with no error"},
    {"mixed_read_rate", "mixed reads", "mix versions of a file with no error"},
    {"failed_rate", "failures", "fail"},
    {"stale_query_rate", "stale answers", "are stale"},
}};

}  // namespace

std::string figure_of(const Cell& cell, std::string_view metric) {
  const std::optional<double>& value = cell.summary[metric].value;
  return value ? quantity(*value, metric_named(metric).unit) : "unknown";
}

const Difference* difference_in(const Cell& cell, std::string_view metric) {
  const auto found = std::ranges::find(cell.differences, metric, &Difference::metric);
  return found == cell.differences.end() ? nullptr : &*found;
}

std::string cost_sentences(const Cell& cell) {
  const auto positive = [&](std::string_view metric) {
    return cell.summary[metric].value.value_or(0) > 0;
  };
  std::string text =
      fmt::format("It answers {} of look-ups from the cache", figure_of(cell, "hit_rate"));
  if (positive("memory_peak_bytes")) {
    text += fmt::format(", and peaks at {} per node", figure_of(cell, "memory_peak_bytes"));
    text += positive("entries_peak") ? fmt::format(" ({} entries)", figure_of(cell, "entries_peak"))
                                     : "";
  } else if (positive("entries_peak")) {
    text += fmt::format(", and peaks at {} entries", figure_of(cell, "entries_peak"));
  }
  text += '.';
  if (positive("planning_mean_s")) {
    text += fmt::format(" Planning takes {} on average and {} at p99.",
                        figure_of(cell, "planning_mean_s"), figure_of(cell, "planning_p99_s"));
  }
  if (positive("cost_usd_per_month")) {
    text += fmt::format(" Requests cost {} a month.", figure_of(cell, "cost_usd_per_month"));
  }
  return text;
}

std::string risk_sentences(const Cell& cell) {
  std::vector<std::string> wrong;
  for (const WrongAnswer& kind : kWrongAnswers) {
    if (cell.summary[kind.metric].value.value_or(0) > 0) {
      wrong.push_back(fmt::format("{} {}", figure_of(cell, kind.metric), kind.predicate));
    }
  }
  if (wrong.empty()) {
    return fmt::format("All {} of its queries were correct.", figure_of(cell, "queries"));
  }
  const Estimate& acceptable = cell.summary["acceptable_rate"];
  const bool ranges = acceptable.interval && acceptable.interval->low < acceptable.interval->high;
  const bool aged = cell.summary["data_age_max_s"].value.has_value();
  return fmt::format("{} of its queries are acceptable{}. Of all queries, {}{}.",
                     figure_of(cell, "acceptable_rate"),
                     ranges ? fmt::format(" (95% interval {})",
                                          quantity(*acceptable.interval, Metric::Unit::fraction))
                            : "",
                     in_a_list(wrong),
                     aged ? ", by up to " + figure_of(cell, "data_age_max_s") : "");
}

std::string baseline_sentence(const SweepGrid& grid, const Cell& cell, std::string_view metric) {
  const Cell* baseline = grid.baseline_of(cell);
  const Difference* difference = difference_in(cell, metric);
  if (baseline == nullptr || difference == nullptr) {
    return {};
  }
  const std::string name = grid.contender(*baseline).name;
  if (!difference->is_clear()) {
    return fmt::format(" That is no clear difference from {}.", name);
  }
  const Metric::Unit unit = metric_named(metric).unit;
  const auto size = [&](double value) { return change(std::abs(value), unit).substr(1); };
  const bool less = difference->value < 0;
  const Interval& range = difference->interval;
  return fmt::format(" That is {} {} than {} (95% interval {} to {}).", size(difference->value),
                     less ? "less" : "more", name, size(less ? range.high : range.low),
                     size(less ? range.low : range.high));
}

std::string few_incidents_sentence(const Cell& cell) {
  std::vector<std::string> kinds;
  for (const WrongAnswer& kind : kWrongAnswers) {
    const Estimate& estimate = cell.summary[kind.metric];
    if (estimate.has_too_few_incidents() && estimate.interval && estimate.interval->high > 0) {
      kinds.push_back(fmt::format("{} ({} seen; up to {} of queries)", kind.noun,
                                  rounded(*estimate.incidents), percent(estimate.interval->high)));
    }
  }
  return kinds.empty()
             ? ""
             : fmt::format(
                   "There were too few incidents to pin down {}. A longer run narrows this.",
                   in_a_list(kinds));
}

}  // namespace lakesim
