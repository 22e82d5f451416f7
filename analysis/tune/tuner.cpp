#include "analysis/tune/tuner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/tune/search/starting_choices.h"
#include "base/text.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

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

// A replay is searched on its first half, and confirmed on the rest.
Period searched_period(const Model& model) {
  const Period& whole = model.period;
  return model.has_independent_replications() ? whole : Period{whole.start, whole.length / 2};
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
      changes_{tuning_.problem.activity.renumbered_for(start_.model.workload.catalog()),
               tuning_.problem.background},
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
  if (request_->goal.is_default && (!has_writes(start_.model) || !workload.knows_writes())) {
    throw InputError(workload.trace() == nullptr
                         ? kNoWrites
                         : "the logs have no writes to the tables that they read, so any TTL would "
                           "look safe. Add a log of the writes, or say how the tables are written, "
                           "as in --assume-writes append_file=1/h");
  }
  for (const Target& target : targets()) {
    target.require_among(workload.catalog().group_names(), workload.streams().names());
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
  const Workload& workload = start_.model.workload;
  return workload.knows_writes() ? guards_for(request_->goal, workload.catalog().group_names())
                                 : std::vector<Bound>();
}

// The share of the cost that another simulation must promise to save.
double Tuner::worthwhile_gain() const {
  return lookups_in_trial_ > 2 * kLookupsInTrial ? 0.02 : 0.004;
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

}  // namespace lakesim
