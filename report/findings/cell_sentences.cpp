#include "report/findings/cell_sentences.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "report/findings/recommendation.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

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
      positive("hit_rate") || positive("entries_peak")
          ? fmt::format("It answers {} of look-ups from the cache", figure_of(cell, "hit_rate"))
          : "It caches nothing";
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
  std::vector<std::string> seen;
  std::vector<std::string> unseen;
  double unseen_bound = 0;
  for (const WrongAnswer& kind : kWrongAnswers) {
    const Estimate& estimate = cell.summary[kind.metric];
    if (!estimate.has_too_few_incidents() || !estimate.interval || estimate.interval->high <= 0) {
      continue;
    }
    if (estimate.value > 0.0) {
      seen.push_back(fmt::format("{} ({}; up to {} of queries)", kind.noun,
                                 counted(std::llround(*estimate.incidents), "incident"),
                                 percent(estimate.interval->high)));
    } else {
      unseen.emplace_back(kind.noun);
      unseen_bound = std::max(unseen_bound, estimate.interval->high);
    }
  }
  std::string text = seen.empty() ? ""
                                  : fmt::format("There were too few incidents to pin down its {}. ",
                                                in_a_list(seen));
  if (!unseen.empty()) {
    text += fmt::format(
        "Its {} were zero, but the run is too short to rule them out in up to {} of queries. ",
        in_a_list(unseen), percent(unseen_bound));
  }
  return text.empty() ? "" : text + "A longer run narrows this.";
}

std::string loss_clause(const Cell& cell) {
  const bool mixes = cell.summary["mixed_read_rate"].value > 0.0;
  return fmt::format("{} of its queries {} rows with no error",
                     percent(silent_loss(cell.summary).value_or(0)),
                     mixes ? "lose or mix" : "lose");
}

std::string groups_sentence(const Cell& cell) {
  std::vector<std::string> struck;
  std::vector<std::string> spared;
  for (const Row& group : cell.tables) {
    if (const std::optional<double> loss = silent_loss(group); loss > 0.0) {
      struck.push_back(fmt::format("{} ({})", quote(group.name), percent(*loss)));
    } else if (loss) {
      spared.push_back(quote(group.name));
    }
  }
  if (struck.empty() || cell.tables.size() < 2) {
    return {};
  }
  return fmt::format(" Lost rows strike queries of {}{}.", in_a_list(struck),
                     spared.empty() ? "" : ", and spare " + in_a_list(spared));
}

}  // namespace lakesim
