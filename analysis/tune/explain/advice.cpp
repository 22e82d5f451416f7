#include "analysis/tune/explain/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

std::string amount_text(const Target& target, double value) {
  switch (target.declared().unit) {
    case Metric::Unit::fraction:
      return fmt::format("{:.4g}%", 100 * value);
    case Metric::Unit::bytes:
      return rounded(Bytes{std::llround(value)});
    case Metric::Unit::seconds:
      return rounded(from_seconds(value));
    default:
      return rounded(value);
  }
}

// Whether it counts queries that an overwrite or a deletion spoils.
bool counts_races(const Target& target) {
  const std::optional<Risk> risk = formulas()[target.metric].risk;
  const std::string_view name = target.declared().name;
  return (risk && *risk != Risk::stale && *risk != Risk::stale_lookup) ||
         name.starts_with("rows_") || name.starts_with("races_");
}

std::string advice_on_bound(const Tuning& tuning, const Bound& bound, const Cell& uncached) {
  const Target& target = bound.target;
  const std::string name = target.name();
  std::optional<double> nearest;  // Of any trial, whatever the other bounds.
  for (const TriedChoice& tried : tuning.tried) {
    const std::optional<double> value = target.value_in(tried.cell);
    nearest =
        value && (!nearest || bound.excess(*value) < bound.excess(*nearest)) ? value : nearest;
  }
  const std::optional<double> at_winner = target.value_in(tuning.winner_cell);
  const std::optional<double> at_least = target.value_in(uncached);
  if (!at_winner || !nearest) {
    return name +
           " could not be measured: the metastore was overloaded. Add workers, or allow longer "
           "TTLs.";
  }
  const bool is_out_of_reach = bound.excess(*nearest) > 0;
  if (counts_races(target) && at_least && bound.excess(*at_least) > 0 && is_out_of_reach) {
    return fmt::format(
        "{} is {} even with the shortest TTLs. No TTL removes the race in `read_delay`, between "
        "listing a file and reading it. Shorten that delay, write each run to a new partition or "
        "snapshot, or have the reader check lengths again (`reader.recheck_length`).",
        name, amount_text(target, *at_least));
  }
  if (bound.is_guard) {
    return fmt::format(
        "{0} may not get worse than under the starting policy. To allow more, bound it "
        "yourself: --require '{0}<=...'.",
        name);
  }
  if (bound.excess(*at_winner) <= 0) {
    return fmt::format("{} is {}, which meets the bound, but its interval does not. {}", name,
                       amount_text(target, *at_winner),
                       tuning.is_replay
                           ? "A longer log would narrow it."
                           : "A longer duration or more replications would narrow it.");
  }
  if (is_out_of_reach) {
    return fmt::format(
        "No setting tried brings {} nearer than {}. Relax the bound that far, or let "
        "the search change more with --vary.",
        name, amount_text(target, *nearest));
  }
  return fmt::format(
      "{} can be met, but not together with the other bounds{}. Relax one of them; "
      "frontier.csv and trials.csv show the price.",
      name, tuning.is_replay ? ", or not on the later part of the log" : "");
}

}  // namespace

std::vector<std::string> advice_on(const Tuning& tuning, const Cell& uncached) {
  std::vector<std::string> advice;
  for (const BoundVerdict& verdict : tuning.verdicts) {
    if (!verdict.holds) {
      advice.push_back(advice_on_bound(tuning, verdict.bound, uncached));
    }
  }
  return advice;
}

}  // namespace lakesim
