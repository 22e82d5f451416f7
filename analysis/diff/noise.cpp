#include "analysis/diff/noise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>

#include "base/config/options.h"
#include "experiment/statistics/intervals.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

// What stands in for the interval that a maximum, peak, percentile or count lacks.
struct Witnesses {
  std::string_view prefix;  // Of the metrics that this is for.

  // The metric's worsening is believed if one of these has clearly worsened.
  std::array<std::string_view, 3> names;

  // It is also believed alone, past `times` its old value plus `plus`. That is for metrics that
  // no single rare incident can multiply.
  double times = 0;
  double plus = 0;
};

constexpr std::array<std::string_view, 3> kWrongReads{"short_read_rate", "mixed_read_rate"};
constexpr std::array<std::string_view, 3> kLoads{"metastore_calls_per_s", "list_calls_per_s",
                                                 "planning_mean_s"};
constexpr std::array kWitnesses{
    Witnesses{"staleness_", {"staleness_mean_s", "stale_lookup_rate"}},
    Witnesses{"data_age_", {"staleness_mean_s", "stale_query_rate", "acceptable_rate"}},
    Witnesses{"rows_", kWrongReads},
    Witnesses{"races_", kWrongReads},
    Witnesses{"memory_peak", {"memory_mean_bytes"}, 1.5},
    Witnesses{"planning_p", {"planning_mean_s"}, 5},
    Witnesses{"metastore_calls_peak", {"metastore_calls_per_s"}, 3, 20},
    Witnesses{"metastore_queue_peak", kLoads, 3, 50},
    Witnesses{"metastore_utilization", kLoads, 1.25},
    Witnesses{"refused_calls", {"failed_rate", "metastore_calls_per_s", "planning_mean_s"}},
    Witnesses{"remedy_requests", {"cost_usd_per_month"}, 2, 0.01},
    Witnesses{"", kLoads, 2, 0.01},
};

// The rate of the answers whose age a metric measures. Empty if it is no such metric.
std::string_view rate_beneath(std::size_t metric) {
  const std::string_view name = metrics()[metric].name;
  if (name.starts_with("staleness_")) {
    return "stale_lookup_rate";
  }
  return name.starts_with("data_age_") ? "stale_query_rate" : "";
}

// How far the interval goes up or down from the value.
double reach_of(const Estimate& estimate, bool upwards) {
  const auto [low, high] = *estimate.interval;
  if (*estimate.value < low || *estimate.value > high) {
    return (high - low) / 2;
  }
  return upwards ? high - *estimate.value : *estimate.value - low;
}

// The logarithm of the factor by which chance may set two estimates apart.
double log_noise(const Estimate& first, const Estimate& second, double widening) {
  const auto of = [](const Estimate& estimate) {
    return estimate.interval && estimate.value > 0
               ? std::log1p(reach_of(estimate, true) / *estimate.value)
               : std::numeric_limits<double>::infinity();
  };
  return widening * std::hypot(of(first), of(second));
}

bool has_intervals(const Row& row) {
  return std::ranges::any_of(row.estimates, [](const Estimate& each) { return !!each.interval; });
}

bool passes_intervals(std::size_t metric, const Row& before, const Row& after, const Noise& noise,
                      double worsening) {
  const Estimate& from = before.estimates[metric];
  const Estimate& to = after.estimates[metric];
  const bool up = metrics()[metric].better == Metric::Better::lower;
  if (formulas()[metric].risk && from.interval && from.interval->low == from.interval->high &&
      from.value == (up ? 0 : 1)) {
    return true;  // Nothing in that scenario could cause a wrong answer, on any seed.
  }
  // A side with no intervals at all, from theory or an old version, is taken to be like the other.
  const Estimate& first = has_intervals(before) ? from : to;
  const Estimate& second = has_intervals(after) ? to : from;
  if (!first.interval || !second.interval || !first.value || !second.value) {
    return false;
  }
  double reach = std::hypot(reach_of(first, up), reach_of(second, !up));
  if (metrics()[metric].name == "hit_rate" && noise.hit_rate_reach) {
    reach = std::min(reach, *noise.hit_rate_reach);
  }
  double allowed = noise.widening * reach;
  if (const std::string_view rate = rate_beneath(metric); !rate.empty()) {
    // The mean of a few incidents says little about its own spread.
    constexpr double kNoiseOfFewIncidents = 0.25;
    if (const double thin = log_noise(before[rate], after[rate], 1); thin > kNoiseOfFewIncidents) {
      allowed = std::max(allowed, *first.value * std::expm1(noise.widening * thin));
    }
  }
  return worsening > allowed;
}

bool is_borne_out(std::size_t metric, const Row& before, const Row& after, const Noise& noise,
                  double from, double to) {
  const Witnesses& witnesses = *std::ranges::find_if(kWitnesses, [&](const Witnesses& each) {
    return metrics()[metric].name.starts_with(each.prefix);
  });
  const std::string_view mean = witnesses.names.front();
  if (witnesses.times > 0 && from + witnesses.plus > 0) {
    const double slack = log_noise(before[mean], after[mean], noise.widening);
    if (to > (from * witnesses.times + witnesses.plus) * std::exp(slack)) {
      return true;
    }
  }
  return std::ranges::any_of(witnesses.names, [&](std::string_view name) {
    return !name.empty() && is_clearly_worse(metric_index(name), before, after, noise, 0);
  });
}

bool has_entries(const Setting& scenario, std::string_view path) {
  const Setting* setting = scenario.find_path(path);
  return setting != nullptr && (!setting->children.empty() || !setting->text.empty());
}

std::int64_t whole_number_in(const Setting& scenario, std::string_view key, std::int64_t usual) {
  const Setting* setting = scenario.find(key);
  return setting != nullptr ? read_setting<std::int64_t>(*setting) : usual;
}

int batches_of(bool has_log, std::int64_t replications) {
  return has_log || replications < 2 ? Period::kBins / Period::kBinsPerBlock
                                     : static_cast<int>(std::min<std::int64_t>(replications, 1000));
}

int batches_of(const Setting& scenario) {
  return batches_of(has_entries(scenario, "replay"), whole_number_in(scenario, "replications", 5));
}

// All of a scenario that is not a choice of policy.
Setting circumstances_of(Setting scenario) {
  for (const char* key : {"policies", "reader", "baseline", "expect", "sweep"}) {
    scenario.erase(key);
  }
  return scenario;
}

}  // namespace

NoiseModel::NoiseModel(const Setting& old_scenario, const Setting& new_scenario, std::size_t values)
    : values_(std::max<std::size_t>(values, 1)),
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

double NoiseModel::widening(int batches) {
  const auto [known, is_new] = widenings_.try_emplace(batches);
  if (is_new) {  // Both sides' batches tell of the same spread.
    known->second =
        student_quantile(2 * (batches - 1), kFalseAlarms / static_cast<double>(values_)) /
        student_quantile(batches - 1, 0.025);
  }
  return known->second;
}

Noise NoiseModel::of_cell(const StoredRow& before, const StoredRow& after) {
  const auto agree_on = [&](std::string_view metric) {
    return before.values[metric].value && before.values[metric].value == after.values[metric].value;
  };
  const auto swept = before.cell.find("replications");
  Noise noise{.widening = widening(swept == before.cell.end()
                                       ? batches_
                                       : batches_of(replays_, parse<std::int64_t>(swept->second)))};
  const std::string_view volume = before.values["queries"].value ? "queries" : "lookups";
  const bool same_log = replays_ && agree_on(volume);
  const bool same_run = (same_circumstances_ && agree_on("lookups") && agree_on("hits")) ||
                        (!has_intervals(before.values) && !has_intervals(after.values));
  noise.same_loads = same_run || (same_log && same_seed_);
  noise.same_writes = same_run || (noise.same_loads && !draws_events_);
  if (same_log && !draws_events_ && agree_on("lookups")) {
    noise.hit_rate_reach = std::sqrt(2 / *before.values[volume].value);
  }
  return noise;
}

std::optional<double> gated_value(const Row& row, std::size_t metric) {
  const std::string_view rate = rate_beneath(metric);
  const std::optional<double>& value = row.estimates[metric].value;
  return !value && !rate.empty() && row[rate].value == 0 ? 0 : value;
}

bool is_clearly_worse(std::size_t metric, const Row& before, const Row& after, const Noise& noise,
                      double tolerance) {
  const Metric& declared = metrics()[metric];
  std::optional<double> from = gated_value(before, metric);
  const std::optional<double> to = gated_value(after, metric);
  if (!from || !to) {
    return false;
  }
  const Formula& formula = formulas()[metric];
  if (formula.sum != nullptr && formula.per == nullptr && before["queries"].value > 0 &&
      after["queries"].value) {  // A total grows with the run.
    *from *= *after["queries"].value / *before["queries"].value;
  }
  const double worsening = declared.better == Metric::Better::lower ? *to - *from : *from - *to;
  constexpr double kRoundingInCsv = 1e-10;
  if (worsening <= std::max(tolerance, kRoundingInCsv) * std::abs(*from)) {
    return false;
  }
  if ((formula.needs & Formula::kWrites) != 0 ? noise.same_writes : noise.same_loads) {
    return true;
  }
  return declared.has_interval ? passes_intervals(metric, before, after, noise, worsening)
                               : is_borne_out(metric, before, after, noise, *from, *to);
}

}  // namespace lakesim
