#include "analysis/tune/tuner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/tune/search/starting_choices.h"
#include "base/text.h"
#include "experiment/caveats.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

// Confirmations number their replications from here, so they share no random draws with a search.
constexpr int kFreshReplications = 1'000'000;

// Short runs get more replications, up to this many look-ups in a full trial: the narrower the
// intervals, the closer to a bound the winner can go.
constexpr double kLookupsInTrial = 1e6;
constexpr double kMostAddedReplications = 40;
constexpr double kFewestReplications = 3;

// A profile runs as many TTLs as fit into this many look-ups, within limits.
constexpr double kLookupsInProfile = 5e6;
constexpr double kFewestProfiledTtls = 7;
constexpr double kMostProfiledTtls = 18;

// A local search makes about this many trials for each parameter. Where the allocation can do
// without one, it is made only if it fits into this many look-ups.
constexpr double kTrialsForEachParameter = 16;
constexpr double kLookupsInLocalSearch = 3e8;

constexpr double kShareAtConfirmation = 0.6;  // Of the whole work, roughly.

// A replay is searched on its first half, and confirmed on the rest.
Period searched_period(const Model& model) {
  const Period& whole = model.period;
  return model.has_independent_replications() ? whole : Period{whole.start, whole.length / 2};
}

// The share of the cost that another simulation must promise to save.
double worthwhile_gain(double lookups_in_trial) {
  return lookups_in_trial > 2 * kLookupsInTrial ? 0.02 : 0.004;
}

// The data ages at which answers stop being acceptable, the tightest of the groups' first.
std::vector<Duration> freshness_to_profile(const Workload& workload, const Goal& goal) {
  constexpr std::size_t kMostAges = 3;
  std::vector<Duration> ages;
  for (const Catalog::Group& group : workload.catalog().groups()) {
    if (group.tables.count > 0 && std::ranges::count(ages, group.settings.fresh_within) == 0) {
      ages.push_back(group.settings.fresh_within);
    }
  }
  std::ranges::sort(ages);
  ages.resize(std::min(ages.size(), kMostAges));
  ages.push_back(workload.streams().tightest_fresh_within());
  if (goal.is_default) {
    ages.insert(ages.end(), kOtherFreshness.begin(), kOtherFreshness.end());
  }
  return ages;
}

}  // namespace

Tuner::Tuner(const ScenarioSource& source, const TuneRequest& request, Inputs& inputs)
    : request_(&request),
      inputs_(&inputs),
      tuning_{.name = source.name,
              .problem = problem_of(source.setting, request, inputs),
              .goal = request.goal,
              .engine = request.engine.value_or("")},
      start_setting_(with_one_policy(tuning_.problem.scenario, tuning_.problem.policy)),
      start_(start_setting_, inputs),
      changes_{survey_logs(start_.model), tuning_.problem.background},
      context_{&inputs, &changes_, &tuning_.search_cost, request.threads},
      trials_(context_, searched_period(start_.model), 0) {
  check_targets();
  tuning_.is_replay = !start_.model.has_independent_replications();
  tuning_.search_period = trials_.period();
  tuning_.trade_off = trade_off_of(request.goal, has_writes(start_.model));
  report_progress(0);
  size_trials();
  space_.emplace(
      tuning_.problem, request, start_, trials_.period(),
      [&](const Setting& scenario) -> const Cell& { return trials_.measure(scenario, screening_); },
      inputs);
  searches_locally_ = needs_local_search();
}

Tuning Tuner::run() {
  const std::vector<Choice> plain = starting_choices(*space_, request_->goal, start_, *inputs_);
  if (can_be_profiled(space_->parameters())) {
    report_progress(0.05);
    profile_.emplace(profile_of(trials_, full_, plain[1]));
    if (profile_->choices().size() < 2) {
      profile_.reset();
    }
  }
  searches_locally_ = searches_locally_ || !profile_;
  judge_.emplace(request_->goal, added_bounds(), tuning_.is_replay ? 1.5 : 1.25);
  const Judge at_first = *judge_;
  search_until_confirmed(plain);
  judge_ = at_first;
  if (!tuning_.succeeded) {
    fall_back_on(plain);
  }
  explain();
  return std::move(tuning_);
}

// A second search goes over the same stages, and must not move the bar back.
void Tuner::report_progress(double share) {
  progress_ = std::max(progress_, share);
  inputs_->progress().report("Tuning", progress_);
}

std::vector<Target> Tuner::targets() const {
  std::vector<Target> targets{request_->goal.objective};
  for (const Bound& bound : request_->goal.bounds) {
    targets.push_back(bound.target);
  }
  return targets;
}

// The goal's groups and streams must exist, and the workload must be able to tell its metrics.
void Tuner::check_targets() const {
  const Workload& workload = start_.model.workload;
  std::vector<std::string> groups;
  for (const Catalog::Group& group : workload.catalog().groups()) {
    groups.push_back(group.settings.name);
  }
  if (request_->goal.is_default && (!has_writes(start_.model) || !workload.knows_writes())) {
    throw InputError(workload.trace() == nullptr
                         ? kNoWrites
                         : "the logs have no writes to the tables that they read, so any TTL would "
                           "look safe. Add a log of the writes, or say how the tables are written, "
                           "as in --assume-writes append_file=1/h");
  }
  for (const Target& target : targets()) {
    target.require_among(groups, workload.streams().names());
    if ((formulas()[target.metric].needs & Formula::kWrites) != 0 && !has_writes(start_.model)) {
      throw InputError(
          fmt::format("{} cannot be tuned for: the workload has no writes, so nothing can go "
                      "wrong. Add `writes` to the scenario, or replay a log of writes",
                      target.declared().name));
    }
  }
}

void Tuner::size_trials() {
  const Cell& first = trials_.measure(start_setting_, 1);
  for (const Target& target : targets()) {
    if (!first.overloaded &&
        (!target.value_in(first) || target.row_in(first)["queries"].value == 0)) {
      throw InputError(fmt::format("{} has no value in this scenario, or no query to measure it on",
                                   quote(target.name())));
    }
  }
  const double lookups = std::max(1.0, first.summary["lookups"].value.value_or(kLookupsInTrial));
  const double affordable =
      tuning_.is_replay
          ? 1
          : std::clamp(kLookupsInTrial / lookups, kFewestReplications, kMostAddedReplications);
  full_ =
      static_cast<int>(std::max(static_cast<double>(*start_.scenario.replications), affordable));
  screening_ = std::max(1, full_ / 4);
  tuning_.search_replications = full_;
  lookups_in_trial_ = lookups * full_;
}

std::vector<Bound> Tuner::added_bounds() {
  if (request_->goal.is_default) {
    // The search sees only a part of a log. A group is rather taken as too large than too small.
    constexpr double kAllowance = 1.1;
    const Cell& sample = profile_ ? profile_->first_run() : trials_.measure(start_setting_, full_);
    const double parts = tuning_.is_replay ? kAllowance * to_seconds(start_.model.period.end()) /
                                                 to_seconds(trials_.period().length)
                                           : 1;
    return default_bounds(sample, parts / sample.replications);
  }
  std::vector<std::string> groups;
  for (const Catalog::Group& group : start_.model.workload.catalog().groups()) {
    groups.push_back(group.settings.name);
  }
  return start_.model.workload.knows_writes() ? guards_for(request_->goal, groups)
                                              : std::vector<Bound>();
}

bool Tuner::needs_local_search() {
  const Cell& any = trials_.measure(start_setting_, 1);
  double searched = 0;
  bool is_all_additive = std::ranges::all_of(
      targets(), [&](const Target& target) { return is_additive(target, any); });
  for (const Parameter& parameter : space_->parameters()) {
    if (parameter.levels.size() > 1) {
      ++searched;
      is_all_additive = is_all_additive && parameter.role != Parameter::Role::other;
    }
  }
  // Under the default goal, a local search would mostly find the luck of the searched runs.
  const double lookups =
      searched * kTrialsForEachParameter * lookups_in_trial_ * screening_ / full_;
  return !is_all_additive || (!request_->goal.is_default && lookups <= kLookupsInLocalSearch);
}

Profile Tuner::profile_of(Trials& trials, int replications, const Choice& base) {
  const double ttls =
      std::clamp(kLookupsInProfile / lookups_in_trial_, kFewestProfiledTtls, kMostProfiledTtls);
  return {space_->parameters(), base, freshness_to_profile(start_.model.workload, request_->goal),
          static_cast<std::size_t>(ttls), [&](std::span<const Choice> choices) {
            return &trials == &trials_ ? measure(choices, Fidelity::full)
                                       : measure_on(trials, choices, replications);
          }};
}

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
    starts.insert(starts.begin(), refine(*forecast_, profile_->choices(), scorer,
                                         worthwhile_gain(lookups_in_trial_)));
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
  return refine(forecast, known, scorer, worthwhile_gain(lookups_in_trial_));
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

// A log's warm-up is settled before the search. A scenario's grows to what the choice needs, unless
// that could move an outage or a slow period out of the measured time.
Duration Tuner::warmup_for(const Choice& choice) const {
  const Platform& platform = start_.scenario.platform;
  const auto has_timetable = [](const ServiceSettings& service) {
    return !service.outages.empty() || !service.slow_periods.empty();
  };
  const Duration given = start_.model.period.start;
  if (tuning_.is_replay || has_timetable(platform.metastore.service) ||
      has_timetable(platform.object_store.service)) {
    return given;
  }
  const Duration needed = warmup_needed(Variant(space_->scenario(choice), *inputs_).model);
  return std::max(given, std::min(needed, start_.model.period.length));
}

void Tuner::confirm(const Choice& choice) {
  report_progress(kShareAtConfirmation);
  const Period& whole = start_.model.period;
  ++tuning_.confirmations;
  if (!tuning_.is_replay) {
    confirmation_.emplace(context_, Period{warmup_for(choice), whole.length},
                          tuning_.confirmations * kFreshReplications);
  } else if (!confirmation_) {
    const Time middle = trials_.period().end();
    confirmation_.emplace(context_, Period{middle, whole.end() - middle, whole.includes_end},
                          kFreshReplications);
  }
  std::vector<TrialCase> cases{{start_setting_}, {space_->scenario(choice)}};
  if (request_->goal.is_default) {  // It takes the longest, so it starts first.
    cases.insert(cases.begin(), {space_->scenario_without_cache()});
  }
  const std::vector<const Measurement*> measured =
      confirmation_->measure(cases, confirming_replications());
  const Measurement& compared_with = *measured.front();
  tuning_.winner = choice;
  tuning_.start_cell = *measured[measured.size() - 2];
  tuning_.winner_cell = *measured.back();
  if (request_->goal.is_default) {
    tuning_.no_cache_cell = static_cast<const Cell&>(compared_with);
  }
  tuning_.verdicts = judge_->verdicts(tuning_.winner_cell, compared_with);
  tuning_.start_verdicts = judge_->verdicts(tuning_.start_cell, compared_with);
  tuning_.succeeded = !tuning_.winner_cell.overloaded &&
                      std::ranges::all_of(tuning_.verdicts, &BoundVerdict::holds);
}

}  // namespace lakesim
