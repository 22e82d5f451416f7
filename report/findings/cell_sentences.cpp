#include "report/findings/cell_sentences.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "experiment/cell_setup.h"
#include "report/findings/evidence.h"
#include "report/text/frequency.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

struct WrongAnswer {
  std::string_view metric;
  std::string_view noun;
};

constexpr std::array<WrongAnswer, 4> kWrongAnswers{{{"short_read_rate", "short reads"},
                                                    {"mixed_read_rate", "mixed reads"},
                                                    {"failed_rate", "failures"},
                                                    {"stale_query_rate", "stale answers"}}};

}  // namespace

std::string figure_of(const Cell& cell, std::string_view metric) {
  const std::optional<double>& value = cell.summary[metric].value;
  return value ? quantity(*value, metric_named(metric).unit) : "unknown";
}

const Difference* difference_in(const Cell& cell, std::string_view metric) {
  const auto found = std::ranges::find(cell.differences, metric, &Difference::metric);
  return found == cell.differences.end() ? nullptr : &*found;
}

std::string full_name(const SweepGrid& grid, const Cell& cell) {
  const std::string place = grid.circumstance(cell);
  return grid.choice(cell) + (place.empty() ? "" : " at " + place);
}

std::string as_sentence(std::string clause) {
  clause.front() = absl::ascii_toupper(clause.front());
  return clause + '.';
}

std::string badly_served_clause(const Cell& cell) {
  std::vector<std::string> groups;
  for (const Row* group : badly_served_groups(cell)) {
    const bool is_stream =
        std::ranges::any_of(cell.streams, [&](const Row& stream) { return &stream == group; });
    groups.push_back(fmt::format("{} of {} {} {}", percent(*(*group)["acceptable_rate"].value),
                                 groups.empty() ? "the queries" : "those",
                                 is_stream ? "from" : "on", quote(group->name)));
  }
  return fmt::format("{}{} are acceptable", groups.front().starts_with("0%") ? "" : "only ",
                     in_a_list(groups));
}

std::string cost_sentences(const Cell& cell) {
  const auto positive = [&](std::string_view metric) {
    return cell.summary[metric].value.value_or(0) > 0;
  };
  std::string text = caches_anything(cell) ? fmt::format("It answers {} of look-ups from the cache",
                                                         figure_of(cell, "hit_rate"))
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
  if (positive("cost_usd_per_month") && !has_too_little_log(cell)) {
    const bool is_part_of_a_day =
        setup_of(cell).replays_log && cell.period.length < std::chrono::hours(23);
    text += fmt::format(" Requests cost {} a month{}.", figure_of(cell, "cost_usd_per_month"),
                        is_part_of_a_day
                            ? fmt::format(", if these {} are typical", rounded(cell.period.length))
                            : "");
  }
  return text;
}

std::string risk_sentences(const Cell& cell) {
  std::string wrong;
  if (silent_loss(cell.summary) > 0.0) {
    wrong += " " + as_sentence(loss_clause(cell)) + groups_sentence(cell);
  }
  if (const std::optional<double>& failed = cell.summary["failed_rate"].value; failed > 0.0) {
    wrong += " " + as_sentence(how_often(*failed, query_rate(cell), {"fails", "fail"}));
  }
  if (const std::optional<double>& stale = cell.summary["stale_query_rate"].value; stale > 0.0) {
    const bool aged = cell.summary["data_age_max_s"].value.has_value();
    wrong += " " + as_sentence(how_often(*stale, std::nullopt, {"is stale", "are stale"}) +
                               (aged ? ", by up to " + figure_of(cell, "data_age_max_s") : ""));
  }
  if (wrong.empty()) {
    return fmt::format("All {} of its queries were correct.", figure_of(cell, "queries"));
  }
  const Estimate& acceptable = cell.summary["acceptable_rate"];
  const bool ranges = acceptable.interval && acceptable.interval->low < acceptable.interval->high;
  return fmt::format("{} of its queries are acceptable{}.{}", figure_of(cell, "acceptable_rate"),
                     ranges ? fmt::format(" (95% interval {})",
                                          quantity(*acceptable.interval, Metric::Unit::fraction))
                            : "",
                     wrong);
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
  return how_often(
      *silent_loss(cell.summary), query_rate(cell),
      mixes ? Predicate{"loses or mixes rows with no error", "lose or mix rows with no error"}
            : Predicate{"loses rows with no error", "lose rows with no error"});
}

std::string groups_sentence(const Cell& cell) {
  std::vector<std::string> losing;
  for (const Row& group : cell.tables) {
    if (silent_loss(group) > 0.0) {
      losing.push_back(quote(group.name));
    }
  }
  return losing.empty() || cell.tables.size() < 2
             ? ""
             : fmt::format(" All are on {}.", in_a_list(losing));
}

}  // namespace lakesim
