#include "analysis/predict/residence.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace lakesim {
namespace {

using KeyGrid = Eigen::ArrayXXd;  // A row for each class of tables, a column for each band.

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr double kSecondsInDay = 86400;

Eigen::Map<const Eigen::VectorXd> as_column(const std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

// The mean time for which an entry lives before a given age, if `idle` without a read ends it. Its
// survival is exact up to twice `idle`; beyond, it is an exponential with the exact area. Unlike
// the alternating series for the same thing, this is stable at any age.
class StayCurve {
 public:
  StayCurve(const KeyGrid& rate, double idle) : idle_(idle) {
    const KeyGrid reads = (rate * idle).min(60);
    const KeyGrid none = (-reads).exp();
    some_ = 1 - none;
    fall_ = reads * none;
    tail_ = ((reads.exp() - 1) / reads - 1 - some_ + fall_ / 2).max(1e-12);
    tail_ = (reads < 1e-3).select(reads.square() / 6, tail_);
    decay_ = (some_ - fall_).max(reads.square().min(1) / 8) / tail_;
  }

  KeyGrid until(double age) const {
    const double gaps = age / idle_;
    if (gaps <= 1) {
      return KeyGrid::Constant(some_.rows(), some_.cols(), age);
    }
    const double second = std::min(gaps - 1, 1.0);
    KeyGrid stay = 1 + some_ * second - fall_ * (second * second / 2);
    if (gaps > 2) {
      const KeyGrid spent = (decay_ * (gaps - 2)).min(50);
      stay += tail_ * (spent < 1e-6).select(spent, 1 - (-spent).exp());
    }
    return stay * idle_;
  }

 private:
  double idle_;
  KeyGrid some_, fall_, tail_, decay_;
};

class KeyArrays final : public Residence {
 public:
  KeyArrays(Stock& stock, const Model& model, double queries_per_second)
      : stock_(&stock),
        start_(to_seconds(model.period.start)),
        end_(to_seconds(model.period.end())),
        queries_(queries_per_second),
        cluster_(&model.scenario->platform.cluster) {
    const GroupDemand& group = *stock.group;
    const KeyBands& bands = group.bands(stock.tier);
    by_table_.resize(std::ssize(group.tables), std::ssize(group.reads));
    by_band_.resize(std::ssize(group.reads), std::ssize(bands.widths));
    for (Eigen::Index read = 0; read < by_table_.cols(); ++read) {
      by_table_.col(read) = as_column(group.reads[read].rates);
      by_band_.row(read) = as_column(bands.read[read]);
    }
    keys_ = as_column(group.tables) * as_column(bands.widths).transpose();
    const Freshness& freshness = stock.rule->freshness;
    const double ttl = std::max(to_seconds(freshness.ttl), 1e-9);
    (freshness.expire == Expire::after_access ? idle_ttl_ : ttl_) = ttl < end_ ? ttl : kEndless;
    stock.loads.assign(group.reads.size(), 0);
    if (stock.is_written) {
      lay_out_ages();
    }
  }

  double held(double time, double idle, bool in_bytes) const override {
    return (keys_ * weighed(presence(time, idle), in_bytes)).sum() / owners();
  }

  std::vector<double> spread(double time, double idle, bool in_bytes) const override {
    const KeyGrid present = presence(time, idle);
    const KeyGrid each = weighed((present * (1 - present)).max(0).sqrt(), in_bytes);
    const Eigen::VectorXd by_class =
        each.matrix() * as_column(stock_->group->bands(stock_->tier).widths) / std::sqrt(owners());
    return {by_class.begin(), by_class.end()};
  }

  void measure(double time, double share, double idle) override {
    Stock& stock = *stock_;
    const double gap = std::min(idle, idle_ttl_);
    const double stay = std::min(gap, ttl_);
    const KeyGrid rate = rate_before(time, stay);
    const KeyGrid settled = steady_hits(rate, gap);
    const KeyGrid found = ttl_ == kEndless ? filling_hits(rate, gap) : settled;
    const KeyGrid waiting = rate * stock.load_seconds * (1 - found);
    const KeyGrid hit = found / (1 + waiting);
    const KeyGrid coalesced = waiting / (1 + waiting);
    const Eigen::MatrixXd asking = by_table_ * daily_factors(time, 0).asDiagonal() * share;
    const KeyGrid lookups = keys_ * (asking * by_band_).array();
    const auto by_read = [&](const KeyGrid& part) -> KeyGrid {
      return (asking.transpose() * (keys_ * part).matrix()).array() * by_band_.array();
    };
    stock.longest_stay = std::max(stock.longest_stay, stay);
    stock.lookups += lookups.sum();
    stock.hits.value += (lookups * hit).sum();
    stock.coalesced += (lookups * coalesced).sum();
    const KeyGrid loads = by_read(stock.rule->coalesce ? KeyGrid(1 - hit - coalesced) : 1 - hit);
    for (Eigen::Index read = 0; read < loads.rows(); ++read) {
      stock.loads[read] += loads.row(read).sum();
    }
    const KeyGrid present = is_lazy() ? filling_hits(rate_before(time, idle), idle) : hit;
    stock.entries.value += share * (keys_ * present).sum() / owners();
    stock.memory.value += share * (keys_ * weighed(present, true)).sum() / owners();

    doubt_start(rate, lookups, settled, stay, share);
    doubt_turns(rate, lookups, hit, stay);
    doubt_new_partitions(hit, present, is_lazy() ? idle : stay, share);

    if (stock.is_written) {
      const StayCurve curve(rate, gap);
      const KeyGrid per_second = hit / curve.until(ttl_);
      KeyGrid younger = KeyGrid::Zero(by_band_.rows(), by_band_.cols());
      const KeyGrid uniform = by_read(per_second);
      for (std::size_t bin = 0; bin < stock.hits_by_age.size(); ++bin) {
        const double age = bin + 1 < stock.hits_by_age.size() ? stock.ages[bin + 1] : ttl_;
        const KeyGrid so_far = age <= gap ? uniform * age : by_read(per_second * curve.until(age));
        for (Eigen::Index read = 0; read < so_far.rows(); ++read) {
          Eigen::Map<Eigen::ArrayXd>(stock.hits_by_age[bin][read].data(), so_far.cols()) +=
              (so_far.row(read) - younger.row(read)).transpose();
        }
        younger = so_far;
      }
    }
  }

 private:
  bool is_lazy() const { return stock_->rule->freshness.purge == Purge::lazy; }

  // Routed by table, the nodes divide the keys. Otherwise they divide each key's reads.
  double owners() const {
    return cluster_->routing == Routing::by_table ? static_cast<double>(cluster_->nodes) : 1;
  }
  double copies() const { return static_cast<double>(cluster_->nodes) / owners(); }

  void lay_out_ages() {
    constexpr double kRatio = 1.25;
    const int bins = ttl_ == kEndless ? 80 : 40;
    const double oldest = std::min(ttl_, 100 * end_);
    stock_->ages.assign(1, 0);
    for (int i = bins - 1; i >= 0; --i) {
      stock_->ages.push_back(oldest * std::pow(kRatio, -i));
    }
    stock_->hits_by_age.assign(
        bins, {static_cast<std::size_t>(by_band_.rows()), std::vector<double>(by_band_.cols())});
  }

  // Each read's mean rate over the `window` before `time`, as a multiple of its daily mean.
  Eigen::VectorXd daily_factors(double time, double window) const {
    Eigen::VectorXd factors = Eigen::VectorXd::Ones(by_table_.cols());
    const double half = std::max(1e-9, std::numbers::pi * window / kSecondsInDay);
    for (Eigen::Index read = 0; read < factors.size(); ++read) {
      if (const auto& day = stock_->group->reads[read].stream->arrival.schedule.day_night) {
        const double angle =
            2 * std::numbers::pi * (time - to_seconds(day->peak_at)) / kSecondsInDay;
        factors[read] += (day->peak_to_trough - 1) / (day->peak_to_trough + 1) * std::sin(half) /
                         half * std::cos(angle - half);
      }
    }
    return factors;
  }

  // Of one key at one node.
  KeyGrid rate_before(double time, double window) const {
    const Eigen::MatrixXd tables = by_table_ * daily_factors(time, window).asDiagonal();
    return ((tables * by_band_).array() / copies()).max(1e-18);
  }

  KeyGrid weighed(const KeyGrid& entries, bool in_bytes) const {
    return in_bytes ? KeyGrid(entries.matrix() * as_column(stock_->bytes).asDiagonal()) : entries;
  }

  KeyGrid steady_hits(const KeyGrid& rate, double gap) const {
    if (ttl_ == kEndless) {
      return 1 - (-rate * gap).exp();
    }
    const KeyGrid per_load =
        ttl_ <= gap ? KeyGrid(rate * ttl_) : rate * StayCurve(rate, gap).until(ttl_);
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

  KeyGrid presence(double time, double idle) const {
    if (is_lazy()) {
      return 1 - (-rate_before(time, idle) * idle).exp();
    }
    const double gap = std::min(idle, idle_ttl_);
    return steady_hits(rate_before(time, std::min(gap, ttl_)), gap);
  }

  void doubt_held(const KeyGrid& entries, double share, const std::string& why) {
    stock_->entries.doubt(share * (keys_ * entries).sum() / owners(), why);
    stock_->memory.doubt(share * (keys_ * weighed(entries, true)).sum() / owners(), why);
  }

  // An empty start costs misses, and leaves the busy keys expiring in step for a while.
  void doubt_start(const KeyGrid& rate, const KeyGrid& lookups, const KeyGrid& hit, double stay,
                   double share) {
    const std::string why =
        "the run is too short for the cache to reach a steady state; lengthen "
        "warmup and duration";
    const KeyGrid unfilled = (1 - (-rate * stay).exp() - filling_hits(rate, stay)).max(0);
    if (ttl_ == kEndless) {  // Filling is exact, unless the rate varies meanwhile.
      stock_->hits.doubt(stock_->group->follows_the_day() ? (lookups * unfilled).sum() / 2 : 0,
                         why);
      return;
    }
    const KeyGrid by_ttl = (hit / (1 - hit) / (rate * ttl_)).min(1);
    const KeyGrid in_step = hit.square() * by_ttl *
                            (-20 * (1 - hit).square() * start_ / ttl_).exp() /
                            (2 * rate * (end_ - start_));
    stock_->hits.doubt((lookups * unfilled.max(in_step)).sum(), why);
    doubt_held(unfilled, is_lazy() ? 0 : share, why);
  }

  // Taking turns spaces a node's reads of a key more evenly than chance would, in proportion to
  // the key's share of all queries.
  void doubt_turns(const KeyGrid& rate, const KeyGrid& lookups, const KeyGrid& hit, double stay) {
    if (cluster_->routing == Routing::round_robin && copies() > 1) {
      const KeyGrid evenness = rate * (copies() - 1) / queries_ / 2;
      const KeyGrid effect = ttl_ == kEndless ? KeyGrid(1 + rate * stay) : 1 - hit;
      stock_->hits.doubt((lookups * (1 - hit) * hit.min(evenness * effect)).sum(),
                         "round-robin routing spaces a busy table's queries evenly, not at random");
    }
  }

  // Each new partition starts cold, and the one that it displaces lingers.
  void doubt_new_partitions(const KeyGrid& hit, const KeyGrid& present, double lingers,
                            double share) {
    const GroupDemand& group = *stock_->group;
    if (stock_->tier < Tier::partitions || group.partitions_added == 0) {
      return;
    }
    const std::string why = "new partitions arrive too often for the keys to be taken as fixed";
    const Eigen::ArrayXd added = as_column(group.tables).array() * group.partitions_added * share;
    const double part = lingers == ttl_ ? 0.5 : 1;
    stock_->hits.doubt(part * copies() * (added * hit.rowwise().maxCoeff().square()).sum(), why);
    const Eigen::ArrayXd held = present.rowwise().maxCoeff();
    const double extra = part *
                         (added * held * (held + group.partitions_added * lingers).min(1)).sum() *
                         std::min(lingers, (start_ + end_) / 2) / owners();
    stock_->entries.doubt(extra, why);
    stock_->memory.doubt(extra * stock_->bytes.front(), why);
  }

  Stock* stock_;
  double start_;
  double end_;
  double queries_;
  const ClusterSettings* cluster_;
  double ttl_ = kEndless;       // From the load.
  double idle_ttl_ = kEndless;  // From the last hit.
  Eigen::MatrixXd by_table_;    // Rates: table class by read.
  Eigen::MatrixXd by_band_;     // Chances: read by band.
  KeyGrid keys_;
};

}  // namespace

std::unique_ptr<Residence> residence_of(Stock& stock, const Model& model,
                                        double queries_per_second) {
  return std::make_unique<KeyArrays>(stock, model, queries_per_second);
}

}  // namespace lakesim
