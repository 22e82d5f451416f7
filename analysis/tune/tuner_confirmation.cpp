// The part of Tuner that tests a choice on runs that the search did not see.
#include <algorithm>

#include "analysis/tune/tuner.h"
#include "experiment/caveats.h"

namespace lakesim {
namespace {

// Confirmations number their replications from here, so they share no random draws with a search.
constexpr int kFreshReplications = 1'000'000;

}  // namespace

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
