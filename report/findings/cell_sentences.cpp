#include "report/findings/cell_sentences.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "experiment/cell_setup.h"
#include "report/findings/evidence.h"
#include "report/findings/harm.h"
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

// `size` spells the absolute value of a difference.
template <class Size>
std::string difference_sentence(const SweepGrid& grid, const Cell& cell, std::string_view metric,
                                std::string_view less_word, const Size& size) {
  const Cell* baseline = grid.baseline_of(cell);
  const Difference* difference = difference_in(cell, metric);
  if (baseline == nullptr || difference == nullptr) {
    return {};
  }
  const std::string name = grid.contender(*baseline).name;
  if (!difference->is_clear()) {
    return fmt::format(" That is no clear difference from {}.", name);
  }
  const bool less = difference->value < 0;
  const std::string low = size(less ? -difference->interval.high : difference->interval.low);
  const std::string high = size(less ? -difference->interval.low : difference->interval.high);
  return fmt::format(" That is {} {} than {}{}.", size(std::abs(difference->value)),
                     less ? less_word : "more", name,
                     low == high ? "" : fmt::format(" (95% interval {} to {})", low, high));
}

// On stale answers, whether or not they are too old. Empty if there were none.
std::string staleness_sentences(const Cell& cell) {
  const double stale = cell.summary["stale_query_rate"].value.value_or(0);
  const bool knows_age = cell.summary["data_age_max_s"].value.has_value();
  const std::string age = figure_of(cell, "data_age_max_s");
  if (kTooOld.share(cell.summary) > 0) {
    return as_sentence(harm_clause(cell, kTooOld)) +
           (knows_age ? fmt::format(" The oldest was {} out of date. ", age) : " ");
  }
  return stale > 0
             ? as_sentence(fmt::format("{}{}, which is within `fresh_within`",
                                       how_often(stale, std::nullopt, {"is stale", "are stale"}),
                                       knows_age ? " by up to " + age : "")) +
                   ' '
             : "";
}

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
  constexpr double kOneCent = 0.01;
  if (cell.summary["cost_usd_per_month"].value >= kOneCent && !has_too_little_log(cell)) {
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
  std::string text;
  if (kLostRows.share(cell.summary) > 0) {
    text += as_sentence(harm_clause(cell, kLostRows)) + groups_sentence(cell) + ' ';
  }
  if (kFailures.share(cell.summary) > 0) {
    text += as_sentence(harm_clause(cell, kFailures)) + ' ';
  }
  text += staleness_sentences(cell);
  if (text.empty()) {
    return fmt::format("All {} of its queries were correct.", figure_of(cell, "queries"));
  }
  // With few incidents, few_incidents_sentence gives the upper end in plainer terms.
  const Estimate& acceptable = cell.summary["acceptable_rate"];
  const bool has_range = acceptable.interval && !acceptable.has_too_few_incidents() &&
                         acceptable.interval->low < acceptable.interval->high;
  return fmt::format("{}In all, {} of queries are acceptable{}.", text,
                     figure_of(cell, "acceptable_rate"),
                     has_range ? fmt::format(" (95% interval {})",
                                             quantity(*acceptable.interval, Metric::Unit::fraction))
                               : "");
}

std::string load_sentences(const SweepGrid& grid, const Cell& cell) {
  const RateUnit unit(metastore_calls(cell));
  return fmt::format("It makes {}.{}", unit.phrase(metastore_calls(cell), "metastore call"),
                     difference_sentence(grid, cell, "metastore_calls_per_s", "fewer",
                                         [&](double rate) { return unit.number(rate); }));
}

std::string hit_rate_sentence(const SweepGrid& grid, const Cell& cell) {
  return difference_sentence(grid, cell, "hit_rate", "less", [](double share) {
    return change(share, Metric::Unit::fraction).substr(1);
  });
}

std::string few_incidents_sentence(const Cell& cell) {
  std::string text;
  std::vector<std::string_view> unseen;
  double unseen_bound = 0;
  for (const WrongAnswer& kind : kWrongAnswers) {
    const Estimate& estimate = cell.summary[kind.metric];
    if (!estimate.has_too_few_incidents() || !estimate.interval || estimate.interval->high <= 0) {
      continue;
    }
    if (estimate.value > 0.0) {
      text += fmt::format("The rate of {} rests on only {}, and could reach {}. ", kind.noun,
                          counted(std::llround(*estimate.incidents), "incident"),
                          how_often(estimate.interval->high, query_rate(cell)));
    } else {
      unseen.push_back(kind.noun);
      unseen_bound = std::max(unseen_bound, estimate.interval->high);
    }
  }
  if (!unseen.empty()) {
    const std::string_view last = unseen.back();
    unseen.pop_back();
    text +=
        fmt::format("It had no {}{}{}, but they cannot be ruled out in up to {}. ",
                    fmt::join(unseen, ", "), unseen.empty() ? "" : " or ", last,
                    absl::StrReplaceAll(how_often(unseen_bound, std::nullopt), {{"about ", ""}}));
  }
  return text.empty() ? ""
                      : fmt::format("{}A longer {} would narrow this.", text,
                                    setup_of(cell).replays_log ? "log" : "run");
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
