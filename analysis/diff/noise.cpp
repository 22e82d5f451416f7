#include "analysis/diff/noise.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/config/options.h"
#include "experiment/statistics/intervals.h"

namespace lakesim {
namespace {

bool has_intervals(const Row& row) {
  return std::ranges::any_of(row.estimates, [](const Estimate& each) { return !!each.interval; });
}

bool has_entries(const Setting& scenario, std::string_view path) {
  const Setting* setting = scenario.find_path(path);
  return setting != nullptr && (!setting->children.empty() || !setting->text.empty());
}

std::int64_t whole_number_in(const Setting& scenario, std::string_view key, std::int64_t usual) {
  const Setting* setting = scenario.find(key);
  return setting != nullptr ? read_setting<std::int64_t>(*setting) : usual;
}

// Bonferroni's correction.
double significance_among(std::size_t comparisons) {
  return NoiseModel::kFalseAlarms / static_cast<double>(std::max<std::size_t>(comparisons, 1));
}

int batches_of(bool has_log, std::int64_t replications) {
  return has_log || replications < 2 ? Period::kBins / Period::kBinsPerBlock
                                     : static_cast<int>(std::min<std::int64_t>(replications, 1000));
}

int batches_of(const Setting& scenario) {
  return batches_of(has_entries(scenario, "replay"), whole_number_in(scenario, "replications", 5));
}

// The scenario without its choices of policy.
Setting circumstances_of(Setting scenario) {
  for (const char* key : {"policies", "reader", "baseline", "expect", "sweep"}) {
    scenario.erase(key);
  }
  return scenario;
}

}  // namespace

NoiseModel::NoiseModel(const Setting& old_scenario, const Setting& new_scenario,
                       ComparisonCount count)
    : count_(count),
      same_seed_(whole_number_in(old_scenario, "seed", 1) ==
                 whole_number_in(new_scenario, "seed", 1)),
      same_circumstances_(!old_scenario.children.empty() &&
                          circumstances_of(old_scenario).same_as(circumstances_of(new_scenario))),
      batches_(std::min(batches_of(old_scenario), batches_of(new_scenario))) {
  const auto either_has = [&](std::string_view path) {
    return has_entries(old_scenario, path) || has_entries(new_scenario, path);
  };
  replays_ = has_entries(old_scenario, "replay") && has_entries(new_scenario, "replay") &&
             !either_has("queries");
  draws_events_ = either_has("writes") || either_has("cluster.restarts");
  same_seed_ = same_seed_ && (!replays_ || whole_number_in(old_scenario, "replications", 1) ==
                                               whole_number_in(new_scenario, "replications", 1));
}

Widening NoiseModel::widening(int batches) {
  const auto [known, is_new] = widenings_.try_emplace(batches);
  if (is_new) {
    constexpr double kAsGoodAsNormal = 1e6;
    const auto factor = [&](double freedom, double freedom_of_interval) {
      return student_quantile(freedom, significance_among(count_.by_interval)) /
             student_quantile(freedom_of_interval, 0.025);
    };
    known->second = {.of_counts = factor(kAsGoodAsNormal, kAsGoodAsNormal),
                     .of_one_run = factor(batches - 1, batches - 1),
                     .of_two_runs = factor(2 * (batches - 1), batches - 1)};
  }
  return known->second;
}

Noise NoiseModel::of_cell(const StoredRow& before, const StoredRow& after) {
  const auto agree_on = [&](std::string_view metric) {
    return before.values[metric].value && before.values[metric].value == after.values[metric].value;
  };
  const auto swept = before.cell.find("replications");
  Noise noise{.same_queries = same_seed_ && agree_on("queries"),
              .paired_significance = significance_among(count_.in_pairs),
              .widening = widening(swept == before.cell.end()
                                       ? batches_
                                       : batches_of(replays_, parse<std::int64_t>(swept->second)))};
  const std::string_view volume = before.values["queries"].value ? "queries" : "lookups";
  const bool same_log = replays_ && agree_on(volume);
  // Two different caches can have equal hits by chance, but not equal mean contents as well.
  const bool same_cache = agree_on("lookups") && agree_on("hits") &&
                          before.values["entries_mean"].value == after.values["entries_mean"].value;
  const bool same_run = (same_circumstances_ && same_cache) ||
                        (!has_intervals(before.values) && !has_intervals(after.values));
  noise.same_loads = same_run || (same_log && same_seed_);
  noise.same_writes = same_run || (noise.same_loads && !draws_events_);
  if (same_log && !draws_events_ && agree_on("lookups")) {
    noise.binomial_margin = std::sqrt(2 / *before.values[volume].value);
  }
  return noise;
}

}  // namespace lakesim
