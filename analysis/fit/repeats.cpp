// A read is "first in its window" if its table had no other read in the window just before it. For
// a Poisson cluster process the share of such reads has a closed form, at any length of window.
// Kinds of repeat are added one at a time, and a pattern search tunes them, until that form agrees
// with the log.
#include "analysis/fit/repeats.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "analysis/fit/samples.h"

namespace lakesim::fitting {
namespace {

constexpr std::size_t kMostRepeatKinds = 4;
constexpr double kLongestChain = 2000;  // In reads, on average.

struct RepeatKind {
  double per_chain;  // How many repeats of this kind a chain has on average.
  double gap;        // The mean, in seconds.
  bool is_regular;   // The gap is within a tenth of its mean. Otherwise it is exponential.

  double chance_within(double seconds) const {
    return is_regular ? std::clamp((seconds / gap - 0.9) / 0.2, 0.0, 1.0)
                      : -std::expm1(-seconds / gap);
  }
};

using RepeatKinds = std::vector<RepeatKind>;

double chain_length(const RepeatKinds& kinds) {
  double length = 1;
  for (const RepeatKind& kind : kinds) {
    length += kind.per_chain;
  }
  return length;
}

// On this scale a share of n reads has the same sampling error, 0.5 / sqrt(n), whatever its size.
double on_even_scale(double share) { return std::asin(std::sqrt(std::clamp(share, 0.0, 1.0))); }

class GapModel {
 public:
  struct Error {
    double squares = 0;
    double largest = 0;
  };

  GapModel(const Reads& reads, const RateProfile& profile, Duration span)
      : reads_(static_cast<double>(reads.size())) {
    // Only the starts of chains follow the hours of the day, so long chains would blur those.
    constexpr double kLongestWithHours = 2 * 3600;
    longest_lifetime_ = to_seconds(span) / 3;
    if (!profile.by_hour().empty()) {
      longest_lifetime_ = std::min(longest_lifetime_, kLongestWithHours);
    }
    std::vector<TimedGap> timed;
    std::vector<double> gaps;
    for (std::size_t i = 0; i < reads.size(); ++i) {
      const bool has_gap = i > 0 && reads[i]->table == reads[i - 1]->table;
      timed.push_back({reads[i]->at, has_gap ? reads[i]->at - reads[i - 1]->at : kNever});
      if (has_gap) {
        gaps.push_back(to_seconds(timed.back().gap));
      }
    }
    tables_read_ = reads_ - static_cast<double>(gaps.size());
    median_gap_ = gaps.empty() ? 0 : quantile_of(gaps, 0.5);
    // The windows double in length, and pass through the usual TTLs of 15 minutes and an hour.
    for (Duration length = from_seconds(900.0 / 4096); length < span / 2; length *= 2) {
      // The log does not show the whole window of a read near its start.
      std::erase_if(timed, [&](const TimedGap& read) { return read.at < length; });
      if (2 * timed.size() < reads.size()) {
        break;
      }
      windows_.push_back(window_of(timed, profile, span, length));
    }
  }

  double median_gap() const { return median_gap_; }

  // Solves tables * (1 - exp(-chains / tables)) = tables read, by Newton's method.
  double tables_for(double chains) const {
    constexpr double kFewestChainsPerTable = 0.001;
    const double share = tables_read_ / chains;
    if (share > 1 - kFewestChainsPerTable) {
      return chains / kFewestChainsPerTable;
    }
    double per_table = 1 / share;
    for (double step = per_table; step > 1e-4 * per_table;) {
      const double unread = std::exp(-per_table);
      step = (share * per_table - 1 + unread) / (share - unread);
      per_table -= step;
    }
    return chains / per_table;
  }

  Error error_of(const RepeatKinds& kinds) const {
    const double length = chain_length(kinds);
    double lifetime = 0;
    for (const RepeatKind& kind : kinds) {
      lifetime += kind.per_chain * kind.gap;
    }
    if (length > kLongestChain || lifetime > longest_lifetime_) {
      return {std::numeric_limits<double>::infinity(), 1};
    }
    const double chains = reads_ / length;
    const double tables = tables_for(chains);
    Error error;
    const auto compare = [&](double share, double observed) {
      const double difference = std::abs(on_even_scale(share) - observed);
      error = {error.squares + difference * difference, std::max(error.largest, difference)};
    };
    for (const Window& window : windows_) {
      compare(share_first_in(window, kinds, chains / tables), window.observed);
    }
    compare(tables * -std::expm1(-chains / tables) / reads_, on_even_scale(tables_read_ / reads_));
    return error;
  }

 private:
  struct TimedGap {
    Time at;
    Duration gap;  // Since the last read of the table.
  };

  // Some of the reads, whose windows are about equally busy.
  struct Band {
    double share;   // Of the reads.
    double weight;  // The share of all the chains that start within one such window.
  };

  struct Window {
    double seconds;
    double observed;
    std::vector<Band> bands;
  };

  static Window window_of(const std::vector<TimedGap>& reads, const RateProfile& profile,
                          Duration span, Duration length) {
    const auto first =
        std::ranges::count_if(reads, [&](const TimedGap& read) { return read.gap >= length; });
    Window window{to_seconds(length),
                  on_even_scale(static_cast<double>(first) / static_cast<double>(reads.size()))};
    const double whole = std::max(profile.weight_between({}, span), 1e-3);
    std::vector<double> weights;
    for (std::size_t i = 0; i < reads.size(); i += stride_for(reads.size(), 1000)) {
      weights.push_back(profile.weight_between(reads[i].at - length, reads[i].at) / whole);
    }
    std::ranges::sort(weights);
    // The quietest windows have the most reads that are first in them, so their bands are narrow.
    const std::size_t size = weights.size();
    for (std::size_t begin = 0; begin < size;) {
      const std::size_t count =
          std::min({std::max(begin, size / 256 + 1), size / 6 + 1, size - begin});
      const UniformFit band{std::span(weights).subspan(begin, count)};
      window.bands.push_back({static_cast<double>(count) / static_cast<double>(size), band.mean});
      begin += count;
    }
    return window;
  }

  // Neither the read's own chain nor any other may reach into the window.
  static double share_first_in(const Window& window, const RepeatKinds& kinds,
                               double chains_per_table) {
    double repeats_within = 0;
    double reach = window.seconds;  // Of the starts of the chains that have a read in the window.
    for (const RepeatKind& kind : kinds) {
      const double within = kind.chance_within(window.seconds);
      repeats_within += kind.per_chain * within;
      reach += kind.per_chain *
               (kind.is_regular ? std::min(kind.gap, window.seconds) : kind.gap * within);
    }
    double no_other_chain = 0;
    for (const auto [share, weight] : window.bands) {
      no_other_chain += share * std::exp(-chains_per_table * weight * reach / window.seconds);
    }
    return (1 - repeats_within / chain_length(kinds)) * no_other_chain;
  }

  double reads_;
  double longest_lifetime_ = 0;  // Of a chain, in seconds.
  double tables_read_ = 0;
  double median_gap_ = 0;
  std::vector<Window> windows_;
};

class RepeatSearch {
 public:
  RepeatSearch(const GapModel& model, RepeatKinds start)
      : model_(&model), kinds_(std::move(start)), error_(model.error_of(kinds_)) {}

  const RepeatKinds& kinds() const { return kinds_; }
  const GapModel::Error& error() const { return error_; }

  void add_best_kind(double span) {
    RepeatKinds shapes;
    for (double gap = 0.05; gap < span / 8; gap *= 3) {
      shapes.push_back({0, gap, false});
    }
    if (model_->median_gap() > 0) {
      shapes.push_back({0, model_->median_gap(), true});
    }
    const RepeatKinds before = kinds_;
    for (RepeatKind shape : shapes) {
      for (const double part : {0.005, 0.02, 0.1, 0.4, 1.5, 6.0, 30.0}) {
        shape.per_chain = part * chain_length(before);
        RepeatKinds trial = before;
        trial.push_back(shape);
        consider(std::move(trial));
      }
    }
  }

  void tune() {
    constexpr int kMostRounds = 60;
    double step = 2;
    for (int round = 0; round < kMostRounds && step > 1.02; ++round) {
      const double before = error_.squares;
      for (const double factor : {step, 1 / step}) {
        RepeatKinds longer_chains = kinds_;
        for (RepeatKind& kind : longer_chains) {
          kind.per_chain *= factor;
        }
        consider(std::move(longer_chains));
        for (std::size_t i = 0; i < kinds_.size(); ++i) {
          consider_scaled(i, &RepeatKind::per_chain, factor);
          if (!kinds_[i].is_regular) {
            consider_scaled(i, &RepeatKind::gap, factor);
          }
        }
      }
      step = error_.squares < 0.98 * before ? step : std::sqrt(step);
    }
  }

 private:
  void consider(RepeatKinds trial) {
    if (const GapModel::Error error = model_->error_of(trial); error.squares < error_.squares) {
      kinds_ = std::move(trial);
      error_ = error;
    }
  }

  void consider_scaled(std::size_t kind, double RepeatKind::* parameter, double factor) {
    RepeatKinds trial = kinds_;
    trial[kind].*parameter *= factor;
    consider(std::move(trial));
  }

  const GapModel* model_;
  RepeatKinds kinds_;
  GapModel::Error error_;
};

Repeat repeat_of(const RepeatKind& kind, double length, double span) {
  using Gap = Drawn<Duration>;
  // The log does not show the repeats that fell after its end.
  const double seen = 1 + kind.gap / span * std::expm1(-span / kind.gap);
  const double gap = std::max(kind.gap, 0.001);
  return {.chance = Share{std::round(1e5 * kind.per_chain / length / seen) / 1e5},
          .gap = kind.is_regular ? Gap(Gap::Kind::uniform,
                                       {readable_duration(0.9 * gap), readable_duration(1.1 * gap)})
                                 : Gap(Gap::Kind::exponential, {readable_duration(gap)})};
}

}  // namespace

RepeatFit fit_repeats(const Reads& reads, const RateProfile& profile, Duration span) {
  const GapModel model(reads, profile, span);
  const auto count = static_cast<double>(reads.size());
  const double tolerance = 0.004 + 1 / std::sqrt(count);  // There is no use in fitting chance.
  RepeatSearch best(model, {});
  while (best.error().largest > tolerance && best.kinds().size() < kMostRepeatKinds) {
    RepeatSearch next = best;
    next.add_best_kind(to_seconds(span));
    next.tune();
    if (next.error().squares > 0.8 * best.error().squares) {
      break;
    }
    best = next;
  }
  const double length = chain_length(best.kinds());
  RepeatFit fit{.chains = count / length, .tables = model.tables_for(count / length)};
  for (const RepeatKind& kind : best.kinds()) {
    fit.repeats.push_back(repeat_of(kind, length, to_seconds(span)));
  }
  return fit;
}

}  // namespace lakesim::fitting
