// Streams are added one at a time from a catalogue of shapes. Their shares come from non-negative
// least squares, and after each addition a pattern search tunes their shapes.
#include "analysis/fit/mixture.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <functional>

namespace lakesim {
namespace {

constexpr std::size_t kMostStreams = 7;
constexpr std::size_t kShortlist = 24;

// The catalogue, for unpartitioned tables.
std::vector<Traffic> traffic_shapes(const MixtureGoal& goal) {
  using Kind = Traffic::Kind;
  std::vector<Traffic> starts{{Kind::one_off}};
  for (double reads = goal.hottest_reads; reads > 0.3; reads /= 2.5) {
    starts.push_back({Kind::steady, goal.span / reads});
  }
  for (const double period :
       {1,   2,   5,    10,   15,   20,   30,     45,     60,     120,    180,   300,
        600, 900, 1200, 1800, 3600, 7200, 10'800, 14'400, 21'600, 43'200, 86'400}) {
    starts.push_back({Kind::periodic, period});
  }
  std::vector<Traffic> shapes = starts;
  for (const Traffic& start : starts) {
    for (const double chance : {0.3, 0.6, 0.9, 0.98}) {
      for (const double gap : {0.001, 0.5, 3.0, 15.0, 60.0, 300.0, 1500.0, 7200.0, 43'200.0}) {
        Traffic& shape = shapes.emplace_back(start);
        shape.chance = chance;
        shape.gap = gap;
        shape.interval *= start.kind == Kind::steady ? shape.chain_length() : 1;
      }
    }
  }
  std::erase_if(shapes, [&](const Traffic& shape) { return !shape.is_predictable(goal.span); });
  return shapes;
}

// A signature as a vector, in which each figure has its weight. Hit rates matter most.
Eigen::VectorXd weighted_figures(const MixtureGoal& goal, const Signature& signature) {
  std::vector<double> figures;
  const auto add_level = [&](const Reuse& reuse, double scale) {
    figures.push_back(3 * scale * reuse.lookups);
    for (std::size_t probe = 0; probe < kProbeTtls.size(); ++probe) {
      const bool shown = std::ranges::count(kShownProbes, probe) > 0;
      // Misses, so that an error in the number of look-ups does not count again at every TTL.
      figures.push_back((shown ? 2 : 0.7) * scale * (reuse.lookups - reuse.hits[probe]));
      figures.push_back(0.25 * scale * (reuse.lookups - reuse.reused[probe]));
    }
  };
  add_level(signature.reuse.tables, 1);
  if (const double width = goal.signature.reuse.partitions.lookups; width > 0) {
    add_level(signature.reuse.partitions, 1 / width);
  }
  for (const double popularity : signature.popularity) {
    figures.push_back(0.25 * popularity);
  }
  return Eigen::Map<Eigen::VectorXd>(figures.data(), std::ssize(figures));
}

class MixtureSearch {
 public:
  struct Stream {
    Traffic traffic;
    Eigen::VectorXd figures;
  };
  struct Mixture {
    std::vector<Stream> streams;
    std::vector<Traffic> whole;  // The same, with whole numbers of tables.
    double error = 1e9;          // Of those.
  };

  explicit MixtureSearch(const MixtureGoal& goal)
      : goal_(goal), target_(weighted_figures(goal, goal.signature)) {}

  void shift_target(const Eigen::VectorXd& by) { target_ += by; }

  Stream stream_of(const Traffic& traffic) const {
    return {traffic, weighted_figures(goal_, signature_of(traffic, goal_.span))};
  }

  Eigen::VectorXd figures_of(const std::vector<Stream>& streams) const {
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(target_.size());
    for (const Stream& stream : streams) {
      sum += stream.traffic.share * stream.figures;
    }
    return sum;
  }

  Mixture solved(std::vector<Stream> streams) const {
    solve_shares(streams);
    std::vector<Stream> whole = streams;
    Mixture mixture{std::move(streams)};
    for (Stream& stream : whole) {
      round_tables(stream);
      mixture.whole.push_back(stream.traffic);
    }
    mixture.error = (figures_of(whole) - target_).norm();
    return mixture;
  }

  // With the stream of `catalogue` that helps most.
  Mixture extended(const Mixture& mixture, const std::vector<Stream>& catalogue) const {
    const Eigen::VectorXd present = figures_of(mixture.streams);
    const Eigen::VectorXd missing = target_ - present;
    std::vector<std::pair<double, const Stream*>> gains;
    for (const Stream& stream : catalogue) {
      const Eigen::VectorXd step = stream.figures - present;
      const double part = std::clamp(step.dot(missing) / (step.squaredNorm() + 1e-12), 0.0, 1.0);
      gains.emplace_back((missing - part * step).squaredNorm(), &stream);
    }
    std::ranges::sort(gains);
    Mixture best;
    for (const auto& [left, stream] : std::span(gains).first(std::min(kShortlist, gains.size()))) {
      std::vector<Stream> streams = mixture.streams;
      streams.push_back(*stream);
      keep_better(best, solved(std::move(streams)));
    }
    return tuned(best);
  }

  Mixture tuned(Mixture best) const {
    constexpr int kMostRounds = 40;
    double step = 2;
    for (int round = 0; round < kMostRounds && step > 1.02; ++round) {
      const double before = best.error;
      for (std::size_t i = 0; i < best.streams.size(); ++i) {
        for (const Traffic& neighbour : neighbours(best.streams[i].traffic, step)) {
          if (i < best.streams.size() && neighbour.is_predictable(goal_.span)) {
            std::vector<Stream> streams = best.streams;
            streams[i] = stream_of(neighbour);
            keep_better(best, solved(std::move(streams)));
          }
        }
      }
      step = best.error < 0.99 * before ? step : std::sqrt(step);
    }
    return best;
  }

 private:
  static void keep_better(Mixture& best, Mixture other) {
    if (other.error < best.error * (1 - 1e-4)) {
      best = std::move(other);
    }
  }

  std::vector<Traffic> neighbours(const Traffic& traffic, double step) const {
    std::vector<Traffic> near;
    for (const double factor : {step, 1 / step}) {
      if (traffic.kind != Traffic::Kind::one_off) {
        near.emplace_back(traffic).interval *= factor;
      }
      if (traffic.chance > 0) {
        near.emplace_back(traffic).gap *= factor;
        const double odds = traffic.chance * traffic.chain_length() * factor;
        near.emplace_back(traffic).chance = odds / (1 + odds);
      }
      if (traffic.pattern != nullptr) {
        const std::size_t next = traffic.pattern - goal_.patterns.data() + (factor > 1 ? 1 : -1);
        if (next < goal_.patterns.size()) {
          near.emplace_back(traffic).pattern = &goal_.patterns[next];
        }
      }
    }
    return near;
  }

  // Drops streams until every share is worth a stream.
  void solve_shares(std::vector<Stream>& streams) const {
    constexpr double kLeastShare = 0.002;
    for (;;) {
      Eigen::MatrixXd columns(target_.size(), std::ssize(streams));
      for (Eigen::Index i = 0; i < columns.cols(); ++i) {
        columns.col(i) = streams[i].figures;
      }
      Eigen::MatrixXd normal = columns.transpose().lazyProduct(columns);
      normal.diagonal().array() += 1e-9;  // Two streams may be all but the same.
      const Eigen::VectorXd shares = normal.ldlt().solve(columns.transpose() * target_);
      Eigen::Index least = 0;
      if (shares.minCoeff(&least) >= kLeastShare || streams.size() == 1) {
        for (Eigen::Index i = 0; i < shares.size(); ++i) {
          streams[i].traffic.share = std::max(shares[i], kLeastShare);
        }
        return;
      }
      streams.erase(streams.begin() + least);
    }
  }

  // A periodic stream keeps its period, and a steady one its share.
  void round_tables(Stream& stream) const {
    Traffic& traffic = stream.traffic;
    const double tables = traffic.share * goal_.reads / traffic.reads_per_table(goal_.span);
    const double factor = std::max(1.0, std::round(tables)) / tables;
    if (traffic.kind == Traffic::Kind::periodic) {
      traffic.share *= factor;
    } else if (traffic.kind == Traffic::Kind::steady) {
      traffic.interval *= factor;
      if (std::abs(factor - 1) > 0.002) {
        stream = stream_of(traffic);
      }
    }
  }

  const MixtureGoal& goal_;
  Eigen::VectorXd target_;
};

MixtureSearch::Mixture best_mixture(const MixtureGoal& goal, std::span<const Traffic> shapes) {
  const MixtureSearch search(goal);
  std::vector<MixtureSearch::Stream> catalogue;
  for (Traffic shape : shapes) {
    for (std::size_t i = 0; i < std::max<std::size_t>(1, goal.patterns.size()); ++i) {
      shape.pattern = goal.patterns.empty() ? nullptr : &goal.patterns[i];
      catalogue.push_back(search.stream_of(shape));
    }
  }
  // One more stream may gain little where two more gain much, so the search runs ahead.
  MixtureSearch::Mixture best;
  MixtureSearch::Mixture ahead;
  for (std::size_t round = 0; round < 2 * kMostStreams && ahead.streams.size() < kMostStreams &&
                              best.error > goal.tolerance;
       ++round) {
    ahead = search.extended(ahead, catalogue);
    if (ahead.error < 0.9 * best.error) {
      best = ahead;
    }
  }
  return best;
}

}  // namespace

// A periodic stream puts steps in the hit rate, also between the TTLs that were measured. Only a
// log that cannot be matched without them is taken to have such steps.
std::vector<Traffic> fit_mixture(const MixtureGoal& goal) {
  const std::vector<Traffic> shapes = traffic_shapes(goal);
  std::vector<Traffic> smooth_shapes = shapes;
  std::erase_if(smooth_shapes,
                [](const Traffic& shape) { return shape.kind == Traffic::Kind::periodic; });
  const MixtureSearch::Mixture smooth = best_mixture(goal, smooth_shapes);
  if (smooth.error <= 2 * goal.tolerance) {
    return smooth.whole;
  }
  const MixtureSearch::Mixture any = best_mixture(goal, shapes);
  return any.error < 0.7 * smooth.error ? any.whole : smooth.whole;
}

std::vector<Traffic> correct_mixture(const MixtureGoal& goal, const std::vector<Traffic>& mixture,
                                     const Signature& measured) {
  MixtureSearch search(goal);
  std::vector<MixtureSearch::Stream> streams;
  for (const Traffic& traffic : mixture) {
    streams.push_back(search.stream_of(traffic));
  }
  search.shift_target(search.figures_of(streams) - weighted_figures(goal, measured));
  return search.tuned(search.solved(std::move(streams))).whole;
}

double distance_from_goal(const MixtureGoal& goal, const Signature& signature) {
  return (weighted_figures(goal, signature) - weighted_figures(goal, goal.signature)).norm();
}

}  // namespace lakesim
