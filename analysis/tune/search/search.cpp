#include "analysis/tune/search/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lakesim {
namespace {

constexpr double kWorthwhileGain = 0.001;
constexpr double kPriceOfTidiness = 0.01;
constexpr double kSmallestRadius = 0.1;

void add_scaled(Score& sum, const Score& part, double factor) {
  sum.cost += factor * part.cost;
  for (std::size_t i = 0; i < sum.excess.size(); ++i) {
    sum.excess[i] += factor * part.excess[i];
  }
}

Score score_difference(Score first, const Score& second) {
  add_scaled(first, second, -1);
  return first;
}

bool is_known(const Score& score) { return std::isfinite(score.cost + score.violation()); }

}  // namespace

double price_of_distance(const std::vector<Parameter>& parameters) {
  // Among many parameters, each has a smaller part in the cost.
  constexpr double kUsualCount = 4;
  const auto searched = std::ranges::count_if(
      parameters, [](const Parameter& parameter) { return parameter.levels.size() > 1; });
  return 0.003 / std::max(1.0, static_cast<double>(searched) / kUsualCount);
}

double Score::violation() const {
  double sum = 0;
  for (const double each : excess) {
    sum += std::log1p(std::max(0.0, each));
  }
  return sum;
}

bool Score::beats(const Score& other, double margin) const {
  const double own = violation();
  const double others = other.violation();
  if (own != others &&
      (own == 0 || others == 0 || std::abs(own - others) > std::abs(margin) * own)) {
    return own < others;
  }
  return own <= others && cost + margin * std::abs(cost) < other.cost;
}

Search::Search(const std::vector<Parameter>& parameters, Scorer scorer,
               const std::vector<Choice>& starts)
    : parameters_(&parameters),
      scorer_(std::move(scorer)),
      best_(starts.front()),
      best_score_(score(best_, Fidelity::full)) {
  const std::vector<Score> screened = scores(starts, Fidelity::screening);
  std::size_t most_promising = 0;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    most_promising =
        screened[i].beats(screened[most_promising], kWorthwhileGain) ? i : most_promising;
  }
  try_in_full(starts[most_promising]);
}

Score Search::score(const Choice& choice, Fidelity fidelity) const {
  return scores({&choice, 1}, fidelity).front();
}

std::vector<Score> Search::scores(std::span<const Choice> choices, Fidelity fidelity) const {
  std::vector<Score> scores = scorer_(choices, fidelity);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    double distance = 0;
    for (std::size_t parameter = 0; parameter < parameters_->size(); ++parameter) {
      const Parameter& turned = (*parameters_)[parameter];
      distance += std::abs(turned.levels[choices[i][parameter]].position -
                           turned.levels[turned.start].position);
    }
    scores[i].cost *= 1 + std::copysign(price_of_distance(*parameters_) * distance, scores[i].cost);
  }
  return scores;
}

bool Search::try_in_full(const Choice& choice) {
  Score full = score(choice, Fidelity::full);
  if (!full.beats(best_score_, kWorthwhileGain)) {
    return false;
  }
  best_ = choice;
  best_score_ = std::move(full);
  return true;
}

void Search::descend(double factor, const std::function<void(double)>& on_progress) {
  constexpr int kMostStepsAtOneRadius = 8;
  const double first = std::log(factor);
  double radius = first;
  for (int steps = 1; radius > kSmallestRadius; ++steps) {
    if (on_progress) {
      on_progress(std::log(first / radius) / std::log(first / kSmallestRadius));
    }
    // Probing again at the same distance is worth its runs only after a real gain.
    const Score before = best_score_;
    if (!step(radius) || !best_score_.beats(before, 0.03) || steps == kMostStepsAtOneRadius) {
      radius /= 2.5;
      steps = 0;
    }
  }
}

std::vector<std::size_t> Search::probes_of(std::size_t parameter, double radius) const {
  const Parameter& turned = (*parameters_)[parameter];
  const std::size_t here = best_[parameter];
  std::vector<std::size_t> levels;
  if (!turned.is_ordered()) {
    for (std::size_t level = 0; level < turned.levels.size(); ++level) {
      levels.push_back(level);
    }
    std::erase(levels, here);
    return levels;
  }
  const double position = turned.levels[here].position;
  if (here > 0) {
    levels.push_back(std::min(here - 1, turned.level_at(position - radius)));
  }
  if (here + 1 < turned.levels.size()) {
    levels.push_back(std::max(here + 1, turned.level_at(position + radius)));
  }
  return levels;
}

// Adds levels between the best choice and each probe, on the straight line between them.
void Search::fill_in(std::size_t parameter, std::vector<Option>& options) const {
  constexpr int kParts = 10;
  const Parameter& turned = (*parameters_)[parameter];
  const double here = turned.levels[best_[parameter]].position;
  const std::size_t probed = options.size();
  for (std::size_t probe = 1; probe < probed && turned.is_ordered(); ++probe) {
    const double reach = turned.levels[options[probe].level].position - here;
    for (int part = 1; part < kParts; ++part) {
      Option between{turned.level_at(here + reach * part / kParts), options.front().effect};
      if (std::ranges::find(options, between.level, &Option::level) == options.end()) {
        add_scaled(between.effect, options[probe].effect,
                   (turned.levels[between.level].position - here) / reach);
        options.push_back(std::move(between));
      }
    }
  }
}

// Changes two parameters at a time, since on a bound one must give way for another to gain. `sum`
// starts as the score of staying, and ends as that expected of the answer.
Choice Search::best_sum(const Options& options, Score& sum) const {
  constexpr int kMostMoves = 100;
  std::vector<std::size_t> taken(options.size());
  Score tried = sum;
  for (int move = 0; move < kMostMoves; ++move) {
    Score best = sum;
    std::vector<std::size_t> best_taken = taken;
    for (std::size_t a = 0; a < options.size(); ++a) {
      for (std::size_t b = a; b < options.size(); ++b) {
        const std::size_t seconds = a == b ? 1 : options[b].size();
        for (std::size_t pair = 0; pair < options[a].size() * seconds; ++pair) {
          const std::size_t of_a = pair / seconds;
          const std::size_t of_b = a == b ? taken[b] : pair % seconds;
          tried = sum;
          for (const auto& [parameter, option] : {std::pair(a, of_a), std::pair(b, of_b)}) {
            add_scaled(tried, options[parameter][option].effect, 1);
            add_scaled(tried, options[parameter][taken[parameter]].effect, -1);
          }
          // A second parameter moves only if that adds something.
          if (tried.beats(best, a == b ? 1e-6 : kWorthwhileGain / 10) &&
              tried.beats(sum, kWorthwhileGain / 10)) {
            best = tried;
            best_taken = taken;
            best_taken[b] = of_b;
            best_taken[a] = of_a;
          }
        }
      }
    }
    if (best_taken == taken) {
      break;
    }
    taken = best_taken;
    sum = best;
  }
  Choice choice;
  for (std::size_t parameter = 0; parameter < options.size(); ++parameter) {
    choice.push_back(options[parameter][taken[parameter]].level);
  }
  return choice;
}

bool Search::step(double radius) {
  constexpr int kProposals = 3;
  std::vector<Choice> probes{best_};
  std::vector<std::size_t> probed_parameters{0};
  for (std::size_t parameter = 0; parameter < parameters_->size(); ++parameter) {
    for (const std::size_t level : probes_of(parameter, radius)) {
      probes.push_back(best_);
      probes.back()[parameter] = level;
      probed_parameters.push_back(parameter);
    }
  }
  const std::vector<Score> screened = scores(probes, Fidelity::screening);
  const Score centre = best_score_;
  if (!is_known(screened.front()) ||
      !is_known(centre)) {  // Anything that can be measured is better.
    const auto known = std::ranges::find_if(screened, is_known);
    return known != screened.end() && try_in_full(probes[known - screened.begin()]);
  }
  Options options;
  for (const std::size_t level : best_) {
    options.push_back({{level, score_difference(centre, centre)}});
  }
  for (std::size_t i = 1; i < probes.size(); ++i) {
    if (is_known(screened[i])) {
      options[probed_parameters[i]].push_back(
          {probes[i][probed_parameters[i]], score_difference(screened[i], screened.front())});
    }
  }
  for (std::size_t parameter = 0; parameter < options.size(); ++parameter) {
    fill_in(parameter, options[parameter]);
  }
  // Each proposal shows the error of the additive estimate, which corrects the next proposal.
  Score base = centre;
  bool gained = false;
  for (int attempt = 0; attempt < kProposals; ++attempt) {
    Score expected = base;
    const Choice proposal = best_sum(options, expected);
    if (proposal == best_ || !expected.beats(best_score_, 2 * kWorthwhileGain)) {
      break;
    }
    Score found = centre;
    add_scaled(found, score_difference(score(proposal, Fidelity::screening), screened.front()), 1);
    if (found.beats(best_score_)) {  // Otherwise it gets no full trial.
      gained = try_in_full(proposal) || gained;
      found = score(proposal, Fidelity::full);
    }
    if (!is_known(found)) {
      break;
    }
    add_scaled(base, score_difference(found, expected), 1);
  }
  return gained;
}

void Search::tidy() {
  const Score untidy = best_score_;
  for (std::size_t parameter = 0; parameter < parameters_->size() && untidy.violation() == 0;
       ++parameter) {
    const Parameter& turned = (*parameters_)[parameter];
    const Level& here = turned.levels[best_[parameter]];
    std::vector<std::size_t> tidier{turned.start};
    for (std::size_t level = 0; level < turned.levels.size() && !here.is_round; ++level) {
      if (turned.levels[level].is_round &&
          std::abs(turned.levels[level].position - here.position) < 0.3) {
        tidier.push_back(level);
      }
    }
    for (const std::size_t level : tidier) {
      if (level == best_[parameter]) {
        break;
      }
      Choice choice = best_;
      choice[parameter] = level;
      Score found = best_score_;
      add_scaled(
          found,
          score_difference(score(choice, Fidelity::screening), score(best_, Fidelity::screening)),
          1);
      if (!is_known(found) || untidy.beats(found, kPriceOfTidiness)) {
        continue;
      }
      found = score(choice, Fidelity::full);
      if (!untidy.beats(found, kPriceOfTidiness)) {
        best_ = choice;
        best_score_ = found;
        break;
      }
    }
  }
}

}  // namespace lakesim
