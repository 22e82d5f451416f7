#include "report/findings/evidence.h"

#include <algorithm>

#include "experiment/cell_setup.h"
#include "report/findings/harm.h"

namespace lakesim {

std::optional<double> silent_loss(const Row& row) {
  const std::optional<double>& short_reads = row["short_read_rate"].value;
  return short_reads ? std::optional(*short_reads + row["mixed_read_rate"].value.value_or(0))
                     : std::nullopt;
}

double queries_per_run(const Cell& cell) {
  return cell.summary["queries"].value.value_or(0) / std::max(1, cell.replications);
}

bool has_too_little_log(const Cell& cell) {
  return setup_of(cell).replays_log && !cell.overloaded &&
         (queries_per_run(cell) < kFewestLoggedQueries || cell.period.length < kShortestLog);
}

std::optional<double> query_rate(const Cell& cell) {
  if (has_too_little_log(cell) || cell.period.length <= Duration::zero()) {
    return std::nullopt;
  }
  return queries_per_run(cell) / to_seconds(cell.period.length);
}

double metastore_calls(const Cell& cell) {
  return cell.summary["metastore_calls_per_s"].value.value_or(0);
}

double store_requests(const Cell& cell) {
  double requests = 0;
  for (const char* metric : {"list_calls_per_s", "get_calls_per_s", "remedy_requests_per_s"}) {
    requests += cell.summary[metric].value.value_or(0);
  }
  return requests;
}

bool is_in_use(const SweepGrid& grid, const Cell& cell) {
  const std::string name = grid.choice(cell);
  return name == "current" || name == "today";
}

bool caches_anything(const Cell& cell) {
  return cell.summary["hit_rate"].value > 0.0 || cell.summary["entries_peak"].value > 0.0;
}

bool is_still_ageing(const Cell& cell) {
  return std::ranges::any_of(all_of<Tier>(), [&](Tier tier) {
    const auto row = std::ranges::find(cell.tiers, name_of(tier), &Row::name);
    return row != cell.tiers.end() && setup_of(cell).longest_lifetime[tier] > cell.period.end() &&
           (*row)["staleness_max_s"].value > to_seconds(cell.period.length) / 10;
  });
}

double least_acceptable(const Cell& cell) {
  const Estimate& acceptable = cell.summary["acceptable_rate"];
  const double least = acceptable.interval ? acceptable.interval->low : *acceptable.value;
  if (setup_of(cell).can_be_too_stale) {
    return least;
  }
  // No stale answer can be too old, so only the other wrong answers leave any doubt.
  double wrong = 0;
  for (const char* column : {"short_read_rate_high", "mixed_read_rate_high", "failed_rate_high"}) {
    wrong += cell.summary.column(column).value_or(1);
  }
  return std::max(least, std::min(1 - wrong, *acceptable.value));
}

std::vector<const Row*> badly_served_groups(const Cell& cell) {
  std::vector<const Row*> groups;
  for (const Row& group : cell.tables) {
    const Estimate& acceptable = group["acceptable_rate"];
    if (acceptable.interval && acceptable.interval->high < kAcceptableEnough) {
      groups.push_back(&group);
    }
  }
  // A stream is named only if neither the groups nor the overall figure show how bad it is.
  constexpr double kFewestQueries = 20;
  double known = unacceptable_share(cell.summary);
  for (const Row* group : groups) {
    known = std::max(known, unacceptable_share(*group));
  }
  for (const Row& stream : cell.streams) {
    const std::optional<Interval>& acceptable = stream["acceptable_rate"].interval;
    if (acceptable && acceptable->high < kAcceptableEnough &&
        stream["queries"].value >= kFewestQueries && unacceptable_share(stream) > 2 * known) {
      groups.push_back(&stream);
    }
  }
  std::ranges::stable_sort(groups, {},
                           [](const Row* group) { return *(*group)["acceptable_rate"].value; });
  return groups;
}

}  // namespace lakesim
