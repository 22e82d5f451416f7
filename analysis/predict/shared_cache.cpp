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

std::string obstacle_in_stock(const Stock& stock) {
  const CachingRule& rule = *stock.rule;
  const bool hears_own_writes =
      rule.invalidates_on(Invalidation::own_writes) &&
      std::ranges::any_of(stock.group->writes,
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
  return stock.group->obstacles[stock.tier];
}

// Gives the memory that is due to lists having grown since time 0. An entry weighs what it did when
// it was loaded, so that part is the less sure the older entries get.
double doubt_growth(Stock& stock, const Period& period) {
  const Freshness& freshness = stock.rule->freshness;
  const double grown = std::max(0.0, stock.memory.value - stock.entries.value * stock.first_bytes);
  double unsure =
      std::min(1.0, to_seconds(freshness.ttl) / to_seconds(period.start + period.end()));
  if (freshness.expire == Expire::after_access ||
      (stock.tier == Tier::files && stock.group->is_written_by(Action::replace_files))) {
    unsure = 1;
  } else if (freshness.purge == Purge::lazy ||
             (stock.tier == Tier::files && stock.group->partitions_added > 0)) {
    unsure = std::max(unsure, 0.5);
  }
  stock.memory.doubt(std::max(unsure, stock.group->follows_the_day() ? 0.2 : 0) * grown,
                     "lists of names or files grow during the run");
  return grown;
}

class SharedCache {
 public:
  SharedCache(std::span<Stock* const> stocks, const CachePlan::Budget& budget, const Model& model,
              double queries_per_second)
      : stocks_(stocks),
        budget_(&budget),
        model_(&model),
        in_bytes_(budget.capacity.unit == Capacity::Unit::bytes),
        room_(static_cast<double>(budget.capacity.amount)),
        never_(to_seconds(model.period.end())) {
    for (Stock* stock : stocks) {
      residences_.push_back(residence_of(*stock, model, queries_per_second));
    }
  }

  void settle() {
    const bool is_bounded = budget_->capacity.unit != Capacity::Unit::unlimited;
    double most_wanted = 0;  // With a margin for chance.
    double unevenness = 0;
    double near_the_brim = 0;
    double unsure = 0;  // Of how much room the keys have.
    std::string why_unsure = "short-lived entries make the room for the others vary";
    for (const auto [time, share] : day_parts_of(*model_)) {
      double idle = never_;
      if (is_bounded) {
        const double wanted = held(time, never_);
        if (wanted > room_) {
          const double spare = kept_spare(time, idle_time(time, room_));
          idle = idle_time(time, std::max(room_ - spare, room_ / 2));
          unsure += 0.5 * share * spare;
        }
        const double deviation = deviation_at(time, idle, [](const Freshness&) { return 1.0; });
        most_wanted = std::max(most_wanted, wanted + 3 * deviation);
        unevenness = std::max(unevenness, deviation);
        // Chance takes the contents below the capacity, but cannot take them above it.
        near_the_brim += 0.4 * share * std::max(0.0, deviation - std::abs(wanted - room_) / 2);
      }
      for (const auto& residence : residences_) {
        residence->measure(time, share, idle);
      }
    }
    std::string obstacle;

    for (Stock* stock : stocks_) {
      if (const std::string own = obstacle_in_stock(*stock); !own.empty()) {
        rule_out(*stock, obstacle = own);
      }
      const double grown = doubt_growth(*stock, model_->period);
      if (in_bytes_) {  // By the end it is up to twice its mean.
        most_wanted += grown;
        why_unsure = grown / 4 > unsure ? stock->memory.reason : why_unsure;
        unsure += grown / 4;
      }
      const Approximation& amount = in_bytes_ ? stock->memory : stock->entries;
      why_unsure = amount.slack > unsure / 2 ? amount.reason : why_unsure;
      unsure += amount.slack;
    }
    if (!is_bounded || most_wanted + unsure <= room_) {
      return;
    }
    if (obstacle.empty()) {
      obstacle = obstacle_when_full(unevenness);
    }
    const double helping = largest_helping();
    for (Stock* stock : stocks_) {
      if (!obstacle.empty()) {
        rule_out(*stock, obstacle);
        continue;
      }
      const double hits = stock->hits.value;
      stock->unsure_stay = helping / room_ * hits / std::max(stock->lookups - hits, 1e-12);
      stock->hits.doubt(unsure / room_ * std::min(hits, 5 * (stock->lookups - hits)) / 2,
                        why_unsure);
      for (Approximation* amount : {&stock->entries, &stock->memory}) {
        amount->doubt(amount->value * near_the_brim / room_, "the cache is only sometimes full");
        amount->doubt(amount->value * unsure / room_ / 2, why_unsure);
      }
    }
  }

 private:
  static void rule_out(Stock& stock, const std::string& why) {
    for (Approximation* each : {&stock.hits, &stock.entries, &stock.memory}) {
      each->rule_out(why);
    }
  }

  double held(double time, double idle) const {
    double total = 0;
    for (const auto& residence : residences_) {
      total += residence->held(time, idle, in_bytes_);
    }
    return total;
  }

  // Secants on logarithms, where the curve is nearly straight; halvings keep both ends moving.
  double idle_time(double time, double room) const {
    const auto excess = [&](double log_idle) {
      return std::log((held(time, std::exp(log_idle)) + 1e-300) / (room + 1e-300));
    };
    double low = std::log(1e-7);
    double high = std::log(never_);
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
  // highest peak in one idle time.
  double kept_spare(double time, double idle) const {
    return deviation_at(time, idle, [&](const Freshness& freshness) {
      const double lives = idle / std::max(to_seconds(freshness.ttl), 1e-3);
      return freshness.purge == Purge::eager && lives > 1 ? 0.6 * std::sqrt(2 * std::log(lives))
                                                          : 0;
    });
  }

  // Of what is held, with each stock's part multiplied by its `weight`.
  template <class Weight>
  double deviation_at(double time, double idle, Weight weight) const {
    std::map<const GroupDemand*, std::vector<double>> by_group;
    for (std::size_t i = 0; i < stocks_.size(); ++i) {
      const std::vector<double> spread = residences_[i]->spread(time, idle, in_bytes_);
      std::vector<double>& sum = by_group[stocks_[i]->group];
      sum.resize(spread.size());
      const double factor = weight(stocks_[i]->rule->freshness);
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
  double largest_helping() const {
    std::map<const ReadDemand*, double> helpings;
    double largest = 0;
    for (const Stock* stock : stocks_) {
      for (const ReadDemand& read : stock->group->reads) {
        helpings[&read] += (stock->tier >= Tier::partitions ? read.partitions : 1) *
                           (in_bytes_ ? stock->bytes.front() : 1);
        largest = std::max(largest, helpings[&read]);
      }
    }
    return largest;
  }

  std::string obstacle_when_full(double deviation) const {
    constexpr double kFewestHelpings = 20;
    constexpr double kMostDeviation = 0.25;
    const ClusterSettings& cluster = model_->scenario->platform.cluster;
    if (budget_->eviction->name != "lru") {
      return fmt::format("the cache fills, and its eviction is {}, not lru",
                         budget_->eviction->name);
    }
    if (cluster.nodes > 1 && cluster.routing == Routing::by_table) {
      return "the caches fill, and routing by table gives each a different load";
    }
    if (largest_helping() * kFewestHelpings > room_ || deviation > kMostDeviation * room_) {
      return "the cache holds too few tables' keys for Che's approximation";
    }
    return {};
  }

  std::span<Stock* const> stocks_;
  const CachePlan::Budget* budget_;
  const Model* model_;
  bool in_bytes_;
  double room_;
  double never_;
  std::vector<std::unique_ptr<Residence>> residences_;
};

}  // namespace

void settle_cache(std::span<Stock* const> stocks, const CachePlan::Budget& budget,
                  const Model& model, double queries_per_second) {
  SharedCache(stocks, budget, model, queries_per_second).settle();
}

}  // namespace lakesim
