// The part of Tuner that measures choices, and searches among them until one is confirmed.
#include <algorithm>
#include <cmath>

#include "analysis/tune/tuner.h"

namespace lakesim {

std::vector<const Measurement*> Tuner::measure_on(Trials& trials, std::span<const Choice> choices,
                                                  int replications) const {
  std::vector<TrialCase> cases;
  for (const Choice& choice : choices) {
    cases.push_back({space_->scenario(choice)});
  }
  return trials.measure(cases, replications);
}

std::vector<const Measurement*> Tuner::measure(std::span<const Choice> choices, Fidelity fidelity) {
  const bool is_full = fidelity == Fidelity::full || screening_ == full_;
  std::vector<Choice> untried;
  std::ranges::copy_if(choices, std::back_inserter(untried),
                       [&](const Choice& choice) { return !is_full || !tried_.contains(choice); });
  std::vector<const Measurement*> measured = measure_on(trials_, untried, screening_);
  if (!is_full) {
    return measured;
  }
  if (screening_ < full_) {
    measured = measure_on(trials_, untried, full_);
  }
  for (std::size_t i = 0; i < untried.size(); ++i) {
    tried_.emplace(untried[i], measured[i]);
  }
  measured.clear();
  for (const Choice& choice : choices) {
    measured.push_back(tried_.at(choice));
  }
  return measured;
}

// Under the default goal, the least caching that the search can choose stands in for no cache.
const Measurement& Tuner::reference(Fidelity fidelity) {
  if (!request_->goal.is_default) {
    return trials_.measure(start_setting_, fidelity == Fidelity::full ? full_ : screening_);
  }
  const Choice least = profile_ ? profile_->choices().front()
                                : space_->with_all(space_->origin(), Parameter::Kind::freshness, 0);
  return *measure({&least, 1}, fidelity).front();
}

std::vector<Score> Tuner::score(std::span<const Choice> choices, Fidelity fidelity) {
  const Measurement& compared_with = reference(fidelity);
  std::vector<Score> scores;
  for (const Measurement* measured : measure(choices, fidelity)) {
    scores.push_back(judge_->score(*measured, compared_with, fidelity));
  }
  return scores;
}

Choice Tuner::search(std::vector<Choice> starts, int attempt) {
  const Scorer scorer = [&](std::span<const Choice> choices, Fidelity fidelity) {
    return score(choices, fidelity);
  };
  constexpr double kShareBefore = 0.35;
  report_progress(kShareBefore);
  if (profile_ && (attempt == 1 || !searches_locally_)) {
    forecast_.emplace(space_->parameters(), *profile_, *judge_, reference(Fidelity::full));
    starts.insert(starts.begin(),
                  refine(*forecast_, profile_->choices(), scorer, worthwhile_gain()));
  }
  if (!searches_locally_) {
    return starts.front();
  }
  Search local(space_->parameters(), scorer, starts);
  local.descend(attempt == 1 ? 8 : 2, [&](double share) {
    report_progress(std::lerp(kShareBefore, kShareAtConfirmation, share));
  });
  local.tidy();
  return local.best();
}

void Tuner::search_until_confirmed(const std::vector<Choice>& plain) {
  const Choice first = search(plain, 1);
  confirm(first);
  if (score({&first, 1}, Fidelity::full).front().violation() > 0) {
    return;
  }
  const auto try_instead = [&](const Choice& choice) {
    if (choice != tuning_.winner) {  // A second confirmation could pass by luck.
      confirm(choice);
    }
  };
  if (!tuning_.succeeded && profile_ && (tuning_.is_replay || request_->goal.is_default)) {
    try_instead(shortened_to_fit_confirmation());
  }
  if (!tuning_.succeeded) {
    judge_->learn_from(tuning_.verdicts);
    try_instead(search({tuning_.winner}, 2));
  }
}

// The confirmation may have met writes that the search did not. So the allocation is made again on
// its runs, for the bounds that failed there. No TTL may grow, so the searched runs still hold.
Choice Tuner::shortened_to_fit_confirmation() {
  const int replications = confirming_replications();
  const Profile profile = profile_of(*confirmation_, replications, tuning_.winner);
  if (profile.choices().empty()) {
    return tuning_.winner;
  }
  Judge judge = *judge_;
  judge.trust_what_held(tuning_.verdicts);
  const Measurement& compared_with = request_->goal.is_default
                                         ? profile.first_run()
                                         : confirmation_->measure(start_setting_, replications);
  Forecast forecast(space_->parameters(), profile, judge, compared_with);
  forecast.limit_to(tuning_.winner);
  const Scorer scorer = [&](std::span<const Choice> choices, Fidelity fidelity) {
    std::vector<Score> scores;
    for (const Measurement* measured : measure_on(*confirmation_, choices, replications)) {
      scores.push_back(judge.score(*measured, compared_with, fidelity));
    }
    return scores;
  };
  // One TTL everywhere is a candidate too, if it meets the bounds on the searched runs.
  std::vector<Choice> known{profile.choices().front()};
  for (const Choice& choice : profile.choices()) {
    if (tried_.contains(choice) && score({&choice, 1}, Fidelity::full).front().violation() == 0) {
      known.push_back(choice);
    }
  }
  known.push_back(tuning_.winner);
  return refine(forecast, known, scorer, worthwhile_gain());
}

// A search can overfit the noise in its runs. The starting choices cannot, so they are tried last.
void Tuner::fall_back_on(std::vector<Choice> plain) {
  if (request_->goal.is_default) {
    plain = {space_->with_all(space_->origin(), Parameter::Kind::freshness, 0)};
  }
  std::ranges::stable_sort(plain, {}, [&](const Choice& choice) {
    return score({&choice, 1}, Fidelity::screening).front().cost;
  });
  const auto meets_bounds = [&](const Choice& choice) {
    return choice != tuning_.winner &&
           score({&choice, 1}, Fidelity::screening).front().violation() == 0 &&
           score({&choice, 1}, Fidelity::full).front().violation() == 0;
  };
  if (const auto choice = std::ranges::find_if(plain, meets_bounds); choice != plain.end()) {
    confirm(*choice);
  }
}

}  // namespace lakesim
