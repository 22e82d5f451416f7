#include "analysis/predict/shared_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace lakesim {
namespace {

struct DayPart {
  double time;
  double share;  // Of the measured period.
};

// One part, unless the load follows the time of day.
std::vector<DayPart> day_parts_of(const Model& model) {
  constexpr int kParts = 8;
  const double start = to_seconds(model.period.start);
  const double length = to_seconds(model.period.length);
  if (std::ranges::none_of(model.scenario->queries, [](const QueryStream& stream) {
        return stream.arrival.schedule.day_night.has_value();
      })) {
    return {{start, 1}};
  }
  const double cycle = std::min(length, 86400.0);
  const double each = cycle / kParts;
  std::vector<DayPart> parts;
  for (int i = 0; i < kParts; ++i) {
    const double in_last_cycle = std::clamp(std::fmod(length, cycle) - i * each, 0.0, each);
    parts.push_back(
        {start + (i + 0.5) * each, (std::floor(length / cycle) * each + in_last_cycle) / length});
  }
  return parts;
}

// Returns the memory that is due to lists having grown since time 0. An entry keeps the size that
// it had when it was loaded, so the older entries get, the less certain that part is.
double add_growth_error(KeyPopulation& population, const Period& period) {
  const Freshness& freshness = population.rule->freshness;
  const double grown =
      std::max(0.0, population.memory.value - population.entries.value * population.initial_bytes);
  double uncertainty =
      std::min(1.0, to_seconds(freshness.ttl) / to_seconds(period.start + period.end()));
  if (freshness.expire == Expire::after_access ||
      (population.tier == Tier::files && population.group->is_written_by(Action::replace_files))) {
    uncertainty = 1;
  } else if (freshness.purge == Purge::lazy ||
             (population.tier == Tier::files && population.group->partitions_added > 0)) {
    uncertainty = std::max(uncertainty, 0.5);
  }
  population.memory.add_error(
      std::max(uncertainty, population.group->follows_the_day() ? 0.2 : 0) * grown,
      "lists of names or files grow during the run");
  return grown;
}

class SharedCache {
 public:
  SharedCache(std::span<KeyPopulation* const> populations, const CachePlan::Budget& budget,
              const Model& model, double queries_per_second)
      : populations_(populations),
        budget_(&budget),
        model_(&model),
        in_bytes_(budget.capacity.unit == Capacity::Unit::bytes),
        capacity_(static_cast<double>(budget.capacity.amount)),
        run_length_(to_seconds(model.period.end())) {
    for (KeyPopulation* population : populations) {
      occupancies_.push_back(occupancy_model_of(*population, model, queries_per_second));
    }
  }

  void solve() {
    const bool is_bounded = budget_->capacity.unit != Capacity::Unit::unlimited;
    double peak_demand = 0;  // Includes three standard deviations.
    double unevenness = 0;
    double near_capacity_error = 0;
    double uncertainty = 0;  // In how much capacity the keys have.
    std::string uncertainty_reason = "short-lived entries make the room for the others vary";
    for (const auto [time, share] : day_parts_of(*model_)) {
      double characteristic_time = run_length_;
      if (is_bounded) {
        const double demand = occupancy(time, run_length_);
        if (demand > capacity_) {
          const double spare = unused_capacity(time, solve_characteristic_time(time, capacity_));
          characteristic_time =
              solve_characteristic_time(time, std::max(capacity_ - spare, capacity_ / 2));
          uncertainty += 0.5 * share * spare;
        }
        const double deviation =
            deviation_at(time, characteristic_time, [](const Freshness&) { return 1.0; });
        peak_demand = std::max(peak_demand, demand + 3 * deviation);
        unevenness = std::max(unevenness, deviation);
        // Chance takes the contents below the capacity, but cannot take them above it.
        near_capacity_error +=
            0.4 * share * std::max(0.0, deviation - std::abs(demand - capacity_) / 2);
      }
      for (const auto& part : occupancies_) {
        part->measure(time, share, characteristic_time);
      }
    }
    std::string unmet_assumption;

    for (KeyPopulation* population : populations_) {
      if (const std::string own = unmet_assumption_in_population(*population); !own.empty()) {
        rule_out(*population, unmet_assumption = own);
      }
      const double grown = add_growth_error(*population, model_->period);
      if (in_bytes_) {  // At the end of the run, the growth is up to twice its mean.
        peak_demand += grown;
        uncertainty_reason =
            grown / 4 > uncertainty ? population->memory.reason : uncertainty_reason;
        uncertainty += grown / 4;
      }
      const Approximation& amount = in_bytes_ ? population->memory : population->entries;
      uncertainty_reason =
          amount.error_bound > uncertainty / 2 ? amount.reason : uncertainty_reason;
      uncertainty += amount.error_bound;
    }
    if (!is_bounded || peak_demand + uncertainty <= capacity_) {
      return;
    }
    if (unmet_assumption.empty()) {
      unmet_assumption = unmet_assumption_when_full(unevenness);
    }
    const double footprint = largest_query_footprint();
    for (KeyPopulation* population : populations_) {
      if (!unmet_assumption.empty()) {
        rule_out(*population, unmet_assumption);
        continue;
      }
      const double hits = population->hits.value;
      population->che_relative_error =
          footprint / capacity_ * hits / std::max(population->lookups - hits, 1e-12);
      population->hits.add_error(
          uncertainty / capacity_ * std::min(hits, 5 * (population->lookups - hits)) / 2,
          uncertainty_reason);
      for (Approximation* amount : {&population->entries, &population->memory}) {
        amount->add_error(amount->value * near_capacity_error / capacity_,
                          "the cache is only sometimes full");
        amount->add_error(amount->value * uncertainty / capacity_ / 2, uncertainty_reason);
      }
    }
  }

 private:
  static void rule_out(KeyPopulation& population, const std::string& why) {
    for (Approximation* each : {&population.hits, &population.entries, &population.memory}) {
      each->rule_out(why);
    }
  }

  double occupancy(double time, double characteristic_time) const {
    double total = 0;
    for (const auto& part : occupancies_) {
      total += part->occupancy(time, characteristic_time, in_bytes_);
    }
    return total;
  }

  // The secant method on a log-log scale, where the curve is nearly straight. Every third step is a
  // bisection, so that both ends of the bracket move.
  double solve_characteristic_time(double time, double capacity) const {
    const auto excess = [&](double log_time) {
      return std::log((occupancy(time, std::exp(log_time)) + 1e-300) / (capacity + 1e-300));
    };
    double low = std::log(1e-7);
    double high = std::log(run_length_);
    double at_low = excess(low);
    double at_high = excess(high);
    double guess = low;
    for (int step = 0; step < 60 && at_low < 0; ++step) {
      guess = step < 4 || step % 3 == 0 ? (low + high) / 2
                                        : low - at_low * (high - low) / (at_high - at_low);
      const double at_guess = excess(guess);
      if (std::abs(at_guess) < 1e-4) {
        break;
      }
      (at_guess < 0 ? low : high) = guess;
      (at_guess < 0 ? at_low : at_high) = at_guess;
    }
    return std::exp(guess);
  }

  // Entries that expire well before they would be evicted come and go quickly. Each of their peaks
  // evicts others, which are slow to return, so the cache stays short of full by most of the
  // highest peak in one characteristic time.
  double unused_capacity(double time, double characteristic_time) const {
    return deviation_at(time, characteristic_time, [&](const Freshness& freshness) {
      const double lives = characteristic_time / std::max(to_seconds(freshness.ttl), 1e-3);
      return freshness.purge == Purge::eager && lives > 1 ? 0.6 * std::sqrt(2 * std::log(lives))
                                                          : 0;
    });
  }

  // The standard deviation of the occupancy, with each population's part multiplied by `weight`.
  template <class Weight>
  double deviation_at(double time, double characteristic_time, Weight weight) const {
    std::map<const GroupDemand*, std::vector<double>> by_group;
    for (std::size_t i = 0; i < populations_.size(); ++i) {
      const std::vector<double> spread =
          occupancies_[i]->spread(time, characteristic_time, in_bytes_);
      std::vector<double>& sum = by_group[populations_[i]->group];
      sum.resize(spread.size());
      const double factor = weight(populations_[i]->rule->freshness);
      std::ranges::transform(sum, spread, sum.begin(),
                             [&](double had, double more) { return had + factor * more; });
    }
    double variance = 0;
    for (const auto& [group, spread] : by_group) {
      for (std::size_t i = 0; i < spread.size(); ++i) {
        variance += group->tables[i] * spread[i] * spread[i];
      }
    }
    return std::sqrt(variance);
  }

  // The most that one stream's query brings in from one table, on average.
  double largest_query_footprint() const {
    std::map<const ReadDemand*, double> footprints;
    double largest = 0;
    for (const KeyPopulation* population : populations_) {
      for (const ReadDemand& read : population->group->reads) {
        footprints[&read] += (population->tier >= Tier::partitions ? read.partitions : 1) *
                             (in_bytes_ ? population->bytes.front() : 1);
        largest = std::max(largest, footprints[&read]);
      }
    }
    return largest;
  }

  std::string unmet_assumption_when_full(double deviation) const {
    constexpr double kFewestFootprints = 20;
    constexpr double kMostDeviation = 0.25;
    const ClusterSettings& cluster = model_->scenario->platform.cluster;
    if (budget_->eviction->name != "lru") {
      return fmt::format("the cache fills, and its eviction is {}, not lru",
                         budget_->eviction->name);
    }
    if (cluster.nodes > 1 && cluster.routing == Routing::by_table) {
      return "the caches fill, and routing by table gives each a different load";
    }
    if (largest_query_footprint() * kFewestFootprints > capacity_ ||
        deviation > kMostDeviation * capacity_) {
      return "the cache holds too few tables' keys for Che's approximation";
    }
    return {};
  }

  std::span<KeyPopulation* const> populations_;
  const CachePlan::Budget* budget_;
  const Model* model_;
  bool in_bytes_;
  double capacity_;
  double run_length_;
  std::vector<std::unique_ptr<OccupancyModel>> occupancies_;
};

}  // namespace

std::string unmet_assumption_in_population(const KeyPopulation& population) {
  const CachingRule& rule = *population.rule;
  const bool hears_own_writes =
      rule.invalidates_on(Invalidation::own_writes) &&
      std::ranges::any_of(population.group->writes,
                          [](const WriteStream* stream) { return stream->style.own; });
  if (!rule.freshness.fixed_lifetime()) {
    return "entries do not all get the same TTL";
  }
  const bool outlives_ttl = rule.freshness.expire == Expire::after_access;
  if (rule.freshness.refresh_after < (outlives_ttl ? kNever : rule.freshness.ttl) ||
      rule.refresh_every != kNever) {
    return "entries are refreshed in the background";
  }
  if (rule.refresh_table || hears_own_writes || rule.invalidates_on(Invalidation::events) ||
      rule.invalidates_on(Invalidation::perfect)) {
    return "entries are invalidated";
  }
  return population.group->unmet_assumptions[population.tier];
}

void solve_shared_cache(std::span<KeyPopulation* const> populations,
                        const CachePlan::Budget& budget, const Model& model,
                        double queries_per_second) {
  SharedCache(populations, budget, model, queries_per_second).solve();
}

}  // namespace lakesim
