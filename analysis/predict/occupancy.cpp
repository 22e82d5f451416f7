#include "analysis/predict/occupancy.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace lakesim {
namespace {

using KeyGrid = Eigen::ArrayXXd;  // A row for each class of tables, a column for each band.

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr double kSecondsInDay = 86400;

Eigen::Map<const Eigen::VectorXd> as_column(const std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

// The mean time that an entry spends in the cache up to a given age, if it is dropped after
// `longest_gap` without a read. The survival function is exact up to twice that gap. Beyond that it
// is an exponential with the exact area, because the exact alternating series is unstable there.
class LifetimeCurve {
 public:
  LifetimeCurve(const KeyGrid& rate, double longest_gap) : longest_gap_(longest_gap) {
    const KeyGrid reads = (rate * longest_gap).min(60);
    const KeyGrid none = (-reads).exp();
    chance_of_read_ = 1 - none;
    survival_slope_ = reads * none;
    tail_area_ = ((reads.exp() - 1) / reads - 1 - chance_of_read_ + survival_slope_ / 2).max(1e-12);
    tail_area_ = (reads < 1e-3).select(reads.square() / 6, tail_area_);
    tail_decay_ = (chance_of_read_ - survival_slope_).max(reads.square().min(1) / 8) / tail_area_;
  }

  KeyGrid until(double age) const {
    const double gaps = age / longest_gap_;
    if (gaps <= 1) {
      return KeyGrid::Constant(chance_of_read_.rows(), chance_of_read_.cols(), age);
    }
    const double second = std::min(gaps - 1, 1.0);
    KeyGrid lifetime = 1 + chance_of_read_ * second - survival_slope_ * (second * second / 2);
    if (gaps > 2) {
      const KeyGrid spent = (tail_decay_ * (gaps - 2)).min(50);
      lifetime += tail_area_ * (spent < 1e-6).select(spent, 1 - (-spent).exp());
    }
    return lifetime * longest_gap_;
  }

 private:
  double longest_gap_;
  KeyGrid chance_of_read_, survival_slope_, tail_area_, tail_decay_;
};

class ArrayOccupancyModel final : public OccupancyModel {
 public:
  ArrayOccupancyModel(KeyPopulation& population, const Model& model, double queries_per_second)
      : population_(&population),
        start_(to_seconds(model.period.start)),
        end_(to_seconds(model.period.end())),
        queries_(queries_per_second),
        cluster_(&model.scenario->platform.cluster) {
    const GroupDemand& group = *population.group;
    const KeyBands& bands = group.bands(population.tier);
    by_table_.resize(std::ssize(group.tables), std::ssize(group.reads));
    by_band_.resize(std::ssize(group.reads), std::ssize(bands.widths));
    for (Eigen::Index read = 0; read < by_table_.cols(); ++read) {
      by_table_.col(read) = as_column(group.reads[read].rates);
      by_band_.row(read) = as_column(bands.read[read]);
    }
    keys_ = as_column(group.tables) * as_column(bands.widths).transpose();
    const Freshness& freshness = population.rule->freshness;
    const double ttl = std::max(to_seconds(freshness.ttl), 1e-9);
    (freshness.expire == Expire::after_access ? access_ttl_ : ttl_) = ttl < end_ ? ttl : kInfinite;
    population.loads.assign(group.reads.size(), 0);
    if (population.is_written) {
      lay_out_ages();
    }
  }

  double occupancy(double time, double characteristic_time, bool in_bytes) const override {
    return (keys_ * weighed(presence(time, characteristic_time), in_bytes)).sum() / owners();
  }

  std::vector<double> spread(double time, double characteristic_time,
                             bool in_bytes) const override {
    const KeyGrid present = presence(time, characteristic_time);
    const KeyGrid each = weighed((present * (1 - present)).max(0).sqrt(), in_bytes);
    const Eigen::VectorXd by_class =
        each.matrix() * as_column(population_->group->bands(population_->tier).widths) /
        std::sqrt(owners());
    return {by_class.begin(), by_class.end()};
  }

  void measure(double time, double share, double characteristic_time) override {
    KeyPopulation& population = *population_;
    const double gap = std::min(characteristic_time, access_ttl_);
    const double lifetime = std::min(gap, ttl_);
    const KeyGrid rate = rate_before(time, lifetime);
    const KeyGrid settled = steady_hits(rate, gap);
    const KeyGrid found = ttl_ == kInfinite ? filling_hits(rate, gap) : settled;
    const KeyGrid waiting = rate * population.load_seconds * (1 - found);
    const KeyGrid hit = found / (1 + waiting);
    const KeyGrid coalesced = waiting / (1 + waiting);
    const Eigen::MatrixXd read_rates = by_table_ * daily_factors(time, 0).asDiagonal() * share;
    const KeyGrid lookups = keys_ * (read_rates * by_band_).array();
    const auto by_read = [&](const KeyGrid& part) -> KeyGrid {
      return (read_rates.transpose() * (keys_ * part).matrix()).array() * by_band_.array();
    };
    population.longest_lifetime = std::max(population.longest_lifetime, lifetime);
    population.lookups += lookups.sum();
    population.hits.value += (lookups * hit).sum();
    population.coalesced += (lookups * coalesced).sum();
    const KeyGrid loads =
        by_read(population.rule->coalesce ? KeyGrid(1 - hit - coalesced) : 1 - hit);
    for (Eigen::Index read = 0; read < loads.rows(); ++read) {
      population.loads[read] += loads.row(read).sum();
    }
    const KeyGrid present =
        is_lazy() ? filling_hits(rate_before(time, characteristic_time), characteristic_time) : hit;
    population.entries.value += share * (keys_ * present).sum() / owners();
    population.memory.value += share * (keys_ * weighed(present, true)).sum() / owners();

    add_cold_start_error(rate, lookups, settled, lifetime, share);
    add_round_robin_error(rate, lookups, hit, lifetime);
    add_new_partition_error(hit, present, is_lazy() ? characteristic_time : lifetime, share);

    if (population.is_written) {
      const LifetimeCurve curve(rate, gap);
      const KeyGrid per_second = hit / curve.until(ttl_);
      KeyGrid younger = KeyGrid::Zero(by_band_.rows(), by_band_.cols());
      const KeyGrid uniform = by_read(per_second);
      for (std::size_t bin = 0; bin < population.hits_by_age.size(); ++bin) {
        const double age =
            bin + 1 < population.hits_by_age.size() ? population.ages[bin + 1] : ttl_;
        const KeyGrid so_far = age <= gap ? uniform * age : by_read(per_second * curve.until(age));
        for (Eigen::Index read = 0; read < so_far.rows(); ++read) {
          Eigen::Map<Eigen::ArrayXd>(population.hits_by_age[bin][read].data(), so_far.cols()) +=
              (so_far.row(read) - younger.row(read)).transpose();
        }
        younger = so_far;
      }
    }
  }

 private:
  bool is_lazy() const { return population_->rule->freshness.purge == Purge::lazy; }

  // Routed by table, the nodes divide the keys. Otherwise they divide each key's reads.
  double owners() const {
    return cluster_->routing == Routing::by_table ? static_cast<double>(cluster_->nodes) : 1;
  }
  double copies() const { return static_cast<double>(cluster_->nodes) / owners(); }

  void lay_out_ages() {
    constexpr double kRatio = 1.25;
    const int bins = ttl_ == kInfinite ? 80 : 40;
    const double oldest = std::min(ttl_, 100 * end_);
    population_->ages.assign(1, 0);
    for (int i = bins - 1; i >= 0; --i) {
      population_->ages.push_back(oldest * std::pow(kRatio, -i));
    }
    population_->hits_by_age.assign(
        bins, {static_cast<std::size_t>(by_band_.rows()), std::vector<double>(by_band_.cols())});
  }

  // Each read's mean rate over the `window` before `time`, as a multiple of its daily mean.
  Eigen::VectorXd daily_factors(double time, double window) const {
    Eigen::VectorXd factors = Eigen::VectorXd::Ones(by_table_.cols());
    const double half = std::max(1e-9, std::numbers::pi * window / kSecondsInDay);
    for (Eigen::Index read = 0; read < factors.size(); ++read) {
      if (const auto& day = population_->group->reads[read].stream->arrival.schedule.day_night) {
        const double angle =
            2 * std::numbers::pi * (time - to_seconds(day->peak_at)) / kSecondsInDay;
        factors[read] += (day->peak_to_trough - 1) / (day->peak_to_trough + 1) * std::sin(half) /
                         half * std::cos(angle - half);
      }
    }
    return factors;
  }

  // The read rate of one key at one node, averaged over the `window` before `time`.
  KeyGrid rate_before(double time, double window) const {
    const Eigen::MatrixXd tables = by_table_ * daily_factors(time, window).asDiagonal();
    return ((tables * by_band_).array() / copies()).max(1e-18);
  }

  KeyGrid weighed(const KeyGrid& entries, bool in_bytes) const {
    return in_bytes ? KeyGrid(entries.matrix() * as_column(population_->bytes).asDiagonal())
                    : entries;
  }

  KeyGrid steady_hits(const KeyGrid& rate, double gap) const {
    if (ttl_ == kInfinite) {
      return 1 - (-rate * gap).exp();
    }
    const KeyGrid per_load =
        ttl_ <= gap ? KeyGrid(rate * ttl_) : rate * LifetimeCurve(rate, gap).until(ttl_);
    return per_load / (1 + per_load);
  }

  // The chance of a read within the last `gap`, over the measured period, from an empty start.
  KeyGrid filling_hits(const KeyGrid& rate, double gap) const {
    const double full_at = std::clamp(gap, start_, end_);
    KeyGrid missing = (-rate * gap).exp() * (end_ - full_at);
    if (full_at > start_) {
      missing -= (-rate * start_).exp() * (-rate * (full_at - start_)).expm1() / rate;
    }
    return 1 - missing / (end_ - start_);
  }

  KeyGrid presence(double time, double characteristic_time) const {
    if (is_lazy()) {
      return 1 - (-rate_before(time, characteristic_time) * characteristic_time).exp();
    }
    const double gap = std::min(characteristic_time, access_ttl_);
    return steady_hits(rate_before(time, std::min(gap, ttl_)), gap);
  }

  void add_occupancy_error(const KeyGrid& entries, double share, const std::string& why) {
    population_->entries.add_error(share * (keys_ * entries).sum() / owners(), why);
    population_->memory.add_error(share * (keys_ * weighed(entries, true)).sum() / owners(), why);
  }

  // An empty start costs misses, and leaves the busy keys expiring in step for a while.
  void add_cold_start_error(const KeyGrid& rate, const KeyGrid& lookups, const KeyGrid& hit,
                            double lifetime, double share) {
    const std::string why =
        "the run is too short for the cache to reach a steady state; lengthen "
        "warmup and duration";
    const KeyGrid unfilled = (1 - (-rate * lifetime).exp() - filling_hits(rate, lifetime)).max(0);
    if (ttl_ == kInfinite) {  // Filling is exact, unless the rate varies meanwhile.
      population_->hits.add_error(
          population_->group->follows_the_day() ? (lookups * unfilled).sum() / 2 : 0, why);
      return;
    }
    const KeyGrid by_ttl = (hit / (1 - hit) / (rate * ttl_)).min(1);
    const KeyGrid in_step = hit.square() * by_ttl *
                            (-20 * (1 - hit).square() * start_ / ttl_).exp() /
                            (2 * rate * (end_ - start_));
    population_->hits.add_error((lookups * unfilled.max(in_step)).sum(), why);
    add_occupancy_error(unfilled, is_lazy() ? 0 : share, why);
  }

  // Round-robin routing spaces a node's reads of a key more evenly than chance would, in proportion
  // to the key's share of all queries.
  void add_round_robin_error(const KeyGrid& rate, const KeyGrid& lookups, const KeyGrid& hit,
                             double lifetime) {
    if (cluster_->routing == Routing::round_robin && copies() > 1) {
      const KeyGrid evenness = rate * (copies() - 1) / queries_ / 2;
      const KeyGrid effect = ttl_ == kInfinite ? KeyGrid(1 + rate * lifetime) : 1 - hit;
      population_->hits.add_error(
          (lookups * (1 - hit) * hit.min(evenness * effect)).sum(),
          "round-robin routing spaces a busy table's queries evenly, not at random");
    }
  }

  // Each new partition starts cold, and the one that queries stop reading stays cached a while.
  void add_new_partition_error(const KeyGrid& hit, const KeyGrid& present, double retention,
                               double share) {
    const GroupDemand& group = *population_->group;
    if (population_->tier < Tier::partitions || group.partitions_added == 0) {
      return;
    }
    const std::string why = "new partitions arrive too often for the keys to be taken as fixed";
    const Eigen::ArrayXd added = as_column(group.tables).array() * group.partitions_added * share;
    const double part = retention == ttl_ ? 0.5 : 1;
    population_->hits.add_error(part * copies() * (added * hit.rowwise().maxCoeff().square()).sum(),
                                why);
    const Eigen::ArrayXd occupancy = present.rowwise().maxCoeff();
    const double extra =
        part * (added * occupancy * (occupancy + group.partitions_added * retention).min(1)).sum() *
        std::min(retention, (start_ + end_) / 2) / owners();
    population_->entries.add_error(extra, why);
    population_->memory.add_error(extra * population_->bytes.front(), why);
  }

  KeyPopulation* population_;
  double start_;
  double end_;
  double queries_;
  const ClusterSettings* cluster_;
  double ttl_ = kInfinite;         // Counted from the load.
  double access_ttl_ = kInfinite;  // Counted from the last hit.
  Eigen::MatrixXd by_table_;       // Rates: table class by read.
  Eigen::MatrixXd by_band_;        // Chances: read by band.
  KeyGrid keys_;
};

}  // namespace

std::unique_ptr<OccupancyModel> occupancy_model_of(KeyPopulation& population, const Model& model,
                                                   double queries_per_second) {
  return std::make_unique<ArrayOccupancyModel>(population, model, queries_per_second);
}

}  // namespace lakesim
