#include "report/tune/tuning_sentences.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "report/findings/evidence.h"
#include "report/text/frequency.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

double requests_in(const Cell& cell) { return cell.summary["requests_per_s"].value.value_or(NAN); }

// Two digits are as many as a comparison of two runs can bear.
std::string whole_percent(double fraction) {
  return fraction < 0.095 || fraction > 0.995 ? percent(std::round(fraction * 1000) / 1000)
                                              : fmt::format("{:.0f}%", 100 * fraction);
}

bool start_meets_bounds(const Tuning& tuning) {
  return !tuning.start_cell.overloaded &&
         std::ranges::all_of(tuning.start_verdicts, &BoundVerdict::holds);
}

// A run may have been lucky enough to lose none.
bool risks_losing_rows(const Measurement& measured) {
  constexpr double kNegligibleQueries = 0.01;
  return measured.ledger.count(HarmKind::short_read, {}).at_random > kNegligibleQueries;
}

// Whether the start misses the overall bound on this metric.
bool start_misses(const Tuning& tuning, std::string_view metric) {
  return std::ranges::any_of(tuning.start_verdicts, [&](const BoundVerdict& verdict) {
    return !verdict.holds && verdict.bound.target == Target{metric_index(metric)};
  });
}

// "20 min", "1 h to 1 d", or either of those with " on 412 of 600 tables". Empty if it is not
// cached.
std::string ttl_range(const Tuning& tuning, Tier tier) {
  Duration least = kNever;
  Duration most{};
  std::int64_t tables = 0;
  std::int64_t cached = 0;
  for (const GroupSettings& group : tuning.groups) {
    if (group.ttls[tier] && tuning.winner_cell.tables[group.group]["queries"].value != 0) {
      tables += group.table_count;
      if (const Duration ttl = *group.ttls[tier]; ttl > Duration()) {
        cached += group.table_count;
        least = std::min(least, ttl);
        most = std::max(most, ttl);
      }
    }
  }
  if (cached == 0) {
    return {};
  }
  const auto length = [](Duration ttl) { return ttl == kNever ? "ever" : rounded(ttl); };
  return length(least) + (least < most ? " to " + length(most) : "") +
         (cached < tables
              ? fmt::format(" on {} of {} tables", with_commas(cached), with_commas(tables))
              : "");
}

// Empty if no changes are assumed.
std::string background_clause(const BackgroundRates& rates) {
  if (rates == BackgroundRates::usual()) {
    return "each kind of change once every " +
           rounded(from_seconds(1 / rates[Action::alter_schema].per_second));
  }
  std::map<Rate, std::vector<std::string>, std::greater<>> actions_by_rate;
  for (const Action action : all_of<Action>()) {
    if (rates[action].per_second > 0) {
      actions_by_rate[rates[action]].emplace_back(name_of(action));
    }
  }
  std::vector<std::string> clauses;
  clauses.reserve(actions_by_rate.size());
  for (const auto& [rate, actions] : actions_by_rate) {
    clauses.push_back(fmt::format("{}{} once every {}", actions.size() > 1 ? "each of " : "",
                                  in_a_list(actions, actions.size()),
                                  rounded(from_seconds(1 / rate.per_second))));
  }
  return fmt::to_string(fmt::join(clauses, "; "));
}

}  // namespace

std::optional<ExpectedOutcomes> expected_outcomes(const Measurement& measured) {
  const Target acceptable{metric_index("acceptable_rate")};
  const Target failed{metric_index("failed_rate")};
  if (!acceptable.value_in(measured)) {
    return std::nullopt;
  }
  return ExpectedOutcomes{
      std::max(0.0, *acceptable.value_in(measured) - background_share(acceptable, measured)),
      std::min(1.0, *failed.value_in(measured) + background_share(failed, measured)),
      silent_loss(measured.summary).value_or(0)};
}

std::string acceptable_share(double share) {
  constexpr double kSteps = 1e4;
  return share < 1 && share > 1 - 1 / kSteps ? "over 99.99%"
                                             : percent(std::floor(share * kSteps + 1e-6) / kSteps);
}

std::optional<WorstServed> worst_served(const Tuning& tuning, const Measurement& measured) {
  std::optional<WorstServed> worst;
  for (const std::vector<Row>* rows : {&measured.tables, &measured.streams}) {
    const bool is_stream = rows == &measured.streams;
    const auto is_read = [](const Row& row) { return row["acceptable_rate"].value.has_value(); };
    for (const Row& row : *rows) {
      if (!is_read(row) || std::ranges::count_if(*rows, is_read) < 2) {
        continue;
      }
      const Target target{metric_index("acceptable_rate"),
                          std::string(is_stream ? kStreamMark : "") + row.name};
      const double acceptable =
          std::max(0.0, *target.value_in(measured) - background_share(target, measured));
      const bool is_class =
          std::ranges::count(tuning.problem.classes, row.name, &TunedClass::name) > 0;
      if (!worst || acceptable < worst->acceptable) {
        worst = {fmt::format("{} {}",
                             is_stream  ? "stream"
                             : is_class ? "class"
                                        : "group",
                             quote(row.name)),
                 acceptable};
      }
    }
  }
  return worst;
}

double queries_per_second(const Tuning& tuning) {
  return static_cast<double>(tuning.extent.queries) / to_seconds(tuning.extent.length);
}

std::string extent_clause(const Tuning& tuning) {
  return fmt::format("{} on {} in {}", counted(tuning.extent.queries, "query", "queries"),
                     counted(tuning.extent.tables, "table"), rounded(tuning.extent.length));
}

std::string freshness_clause(const Tuning& tuning) {
  const auto [least, most] = std::ranges::minmax(tuning.groups, {}, &GroupSettings::fresh_within);
  if (least.fresh_within != most.fresh_within) {
    return fmt::format("answers may be {} to {} old, by group", rounded(least.fresh_within),
                       rounded(most.fresh_within));
  }
  return most.fresh_within == Duration()
             ? "answers may not be stale at all"
             : fmt::format("answers may be {} old", rounded(most.fresh_within));
}

std::string advice_headline(const Tuning& tuning) {
  const double ratio = requests_in(tuning.winner_cell) / requests_in(tuning.start_cell);
  const std::optional<ExpectedOutcomes> before = expected_outcomes(tuning.start_cell);
  const std::string acceptable =
      acceptable_share(expected_outcomes(tuning.winner_cell)->acceptable);
  if (!before) {
    return fmt::format("These settings end the overload, and keep {} of answers acceptable",
                       acceptable);
  }
  const std::string load = std::abs(ratio - 1) < 0.02 ? "about as many requests"
                           : ratio < 1                ? whole_percent(1 - ratio) + " fewer requests"
                           : ratio < 2                ? whole_percent(ratio - 1) + " more requests"
                                       : fmt::format("{:.1f} times the requests", ratio);
  if (start_meets_bounds(tuning) && !risks_losing_rows(tuning.start_cell)) {
    return ratio < 0.98 ? fmt::format("These settings make {}, and keep {} of answers acceptable",
                                      load, acceptable)
                        : "Today's settings kept every bound too, and tuning saves no requests";
  }
  return start_misses(tuning, "acceptable_rate")
             ? fmt::format("These settings raise acceptable answers from {} to {}, with {}",
                           acceptable_share(before->acceptable), acceptable, load)
             : fmt::format("These settings end the risks that today's run, with {}", load);
}

std::string today_sentence(const Tuning& tuning) {
  const Measurement& start = tuning.start_cell;
  const std::optional<ExpectedOutcomes> outcomes = expected_outcomes(start);
  if (start.overloaded) {
    return "Calls arrive faster than they can be served.";
  }
  if (!outcomes) {
    return "The workload has no writes, so its risks are unknown.";
  }
  if (start_meets_bounds(tuning) && risks_losing_rows(start)) {
    return "Listings of tables that are overwritten in place are cached, so rows can be lost.";
  }
  if (start_meets_bounds(tuning)) {
    return caches_anything(start) ? "Every bound is kept."
                                  : "Nothing is cached, so every query waits for all of its calls.";
  }
  std::vector<std::string> faults;
  if (start_misses(tuning, "short_read_rate") || start_misses(tuning, "mixed_read_rate")) {
    faults.push_back(percent(outcomes->lost_rows) + " lose rows with no error");
  }
  if (start_misses(tuning, "failed_rate")) {
    faults.push_back(percent(outcomes->failed) + " fail");
  }
  const double too_stale = 1 - outcomes->acceptable - outcomes->failed - outcomes->lost_rows;
  if (start_misses(tuning, "acceptable_rate") && too_stale > kMostFailed) {
    faults.push_back(percent(too_stale) + " are too stale");
  }
  if (!faults.empty()) {
    return fmt::format("Of all queries, {}.", in_a_list(faults));
  }
  const std::optional<WorstServed> worst = worst_served(tuning, start);
  return worst && tuning.goal.is_default
             ? fmt::format("In the {}, only {} of answers are acceptable.", worst->name,
                           acceptable_share(worst->acceptable))
             : "The starting policy does not meet the bounds.";
}

std::string change_sentence(const Tuning& tuning) {
  const auto is_used = [&](Tier tier) {
    return std::ranges::any_of(
        tuning.groups, [&](const GroupSettings& group) { return group.ttls[tier].has_value(); });
  };
  const std::string of_schema = ttl_range(tuning, Tier::schema);
  const auto is_like_schema = [&](Tier tier) {
    return !is_used(tier) || ttl_range(tuning, tier) == of_schema;
  };
  std::vector<std::pair<std::string_view, Tier>> caches{{"the metastore", Tier::schema}};
  if (!is_like_schema(Tier::partition_names) || !is_like_schema(Tier::partitions)) {
    caches = {{"schemas", Tier::schema},
              {"partition names", Tier::partition_names},
              {"partitions", Tier::partitions}};
  }
  caches.insert(caches.end(),
                {{"listings", Tier::files}, {"metadata files", Tier::metadata_files}});
  std::vector<std::string> cached;
  std::vector<std::string> uncached;
  for (const auto& [name, tier] : caches) {
    if (const std::string range = ttl_range(tuning, tier); !range.empty()) {
      cached.push_back(fmt::format("{} for {}", name, range));
    } else if (is_used(tier)) {
      uncached.emplace_back(name);
    }
  }
  if (cached.empty()) {
    return "Cache nothing.";
  }
  return fmt::format(
      "Cache {}.{}", in_a_list(cached, cached.size()),
      uncached.empty() ? "" : fmt::format(" Do not cache {}.", fmt::join(uncached, " or ")));
}

std::string requests_sentence(const Tuning& tuning) {
  const double after = requests_in(tuning.winner_cell);
  const RateUnit unit(after);
  std::string text = tuning.start_cell.overloaded
                         ? unit.phrase(after)
                         : fmt::format("From {} to {}", unit.number(requests_in(tuning.start_cell)),
                                       unit.phrase(after));
  if (!tuning.no_cache_cell || tuning.no_cache_cell->overloaded) {
    return text + ".";
  }
  const double uncached = requests_in(*tuning.no_cache_cell);
  text += fmt::format(": {} of no cache's.", whole_percent(after / uncached));
  const auto bound = std::ranges::find(tuning.what_ifs, WhatIf::Kind::perfect, &WhatIf::kind);
  if (bound != tuning.what_ifs.end() && !bound->cell.overloaded) {
    text += fmt::format(" Perfect invalidation needs {}.",
                        whole_percent(requests_in(bound->cell) / uncached));
  }
  return text;
}

std::string risk_sentence(const Tuning& tuning) {
  const std::optional<ExpectedOutcomes> outcomes = expected_outcomes(tuning.winner_cell);
  if (!outcomes) {
    return "Unknown.";
  }
  const double rate = queries_per_second(tuning);
  return fmt::format("{} acceptable. Failed: {}. Lost rows: {}.",
                     acceptable_share(outcomes->acceptable), times_a_month(outcomes->failed * rate),
                     times_a_month(outcomes->lost_rows * rate));
}

std::string memory_sentence(const Tuning& tuning) {
  const Row& row = tuning.winner_cell.summary;
  return fmt::format(
      "Provide {} on each node, for {} at the peak.",
      quantity(row["memory_peak_bytes"].value.value_or(0), Metric::Unit::bytes),
      counted(std::llround(row["entries_peak"].value.value_or(0)), "entry", "entries"));
}

std::string confirmation_sentence(const Tuning& tuning) {
  const Cell& cell = tuning.winner_cell;
  if (!tuning.is_replay) {
    return fmt::format("The figures are from {} that the search did not see.",
                       counted(cell.replications, "replication"));
  }
  return fmt::format("The figures are from the log's last {}, {}.", rounded(cell.period.length),
                     tuning.confirmations > 1 ? "on which a first choice failed and was corrected"
                                              : "which the search did not see");
}

std::vector<std::string> assumption_sentences(const Tuning& tuning) {
  const TuningProblem& problem = tuning.problem;
  std::vector<std::string> sentences;
  if (tuning.is_replay) {
    sentences.emplace_back("Queries and writes go on as in the logs, and the logs miss no writer.");
  }
  if (tuning.guesses_filters) {
    sentences.emplace_back(
        "Filters name their partitions one by one, as the logs do. An open filter, such as dt >= "
        "'2024-01-01', "
        "misses new partitions for a whole metastore TTL; give the logs a `predicate` column if "
        "queries have those.");
  }
  if (const std::string background = background_clause(problem.background); !background.empty()) {
    sentences.push_back(
        fmt::format("Beyond the known writes, each table gets {} (--background).", background));
  }
  if (tuning.is_replay) {
    sentences.push_back(
        fmt::format("No TTL is tuned to more than {} {}.", rounded(*problem.longest_ttl),
                    problem.is_limited_by_log ? "because the log is too short to test a longer one"
                                              : "(--max-ttl)"));
  }
  return sentences;
}

}  // namespace lakesim
