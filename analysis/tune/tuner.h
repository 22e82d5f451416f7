// One search from start to end: it profiles, allocates, polishes, confirms and explains.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "analysis/tune/explain/neighbours.h"
#include "analysis/tune/search/forecast.h"
#include "analysis/tune/space/space.h"
#include "analysis/tune/tune.h"

namespace lakesim {

class Tuner {
 public:
  // `request` and `inputs` must outlive it. Throws InputError.
  Tuner(const ScenarioSource& source, const TuneRequest& request, Inputs& inputs);
  Tuner(const Tuner&) = delete;
  Tuner& operator=(const Tuner&) = delete;

  Tuning run();

 private:
  static constexpr double kShareAtConfirmation = 0.6;  // Of the whole work, roughly.

  void report_progress(double share);

  // Setting up.
  std::vector<Target> targets() const;
  void check_targets() const;
  void size_trials();
  std::vector<Bound> added_bounds();
  double worthwhile_gain() const;
  bool needs_local_search();
  Profile profile_of(Trials& trials, int replications, const Choice& base);

  // Searching, in tuner_search.cpp.
  std::vector<const Measurement*> measure_on(Trials& trials, std::span<const Choice> choices,
                                             int replications) const;
  std::vector<const Measurement*> measure(std::span<const Choice> choices, Fidelity fidelity);
  const Measurement& reference(Fidelity fidelity);
  std::vector<Score> score(std::span<const Choice> choices, Fidelity fidelity);
  Choice search(std::vector<Choice> starts, int attempt);
  void search_until_confirmed(const std::vector<Choice>& plain);
  Choice shortened_to_fit_confirmation();
  void fall_back_on(std::vector<Choice> plain);

  // Confirming, in tuner_confirmation.cpp.
  Duration warmup_for(const Choice& choice) const;
  void confirm(const Choice& choice);
  int confirming_replications() const { return tuning_.is_replay ? full_ : 3 * full_; }

  // Explaining, in tuner_explanations.cpp.
  void explain();
  std::vector<GoalValues> goal_values(std::span<const Choice> choices);
  void add_what_ifs();
  void add_caveats_of(const Variant& winner);

  const TuneRequest* request_;
  Inputs* inputs_;
  Tuning tuning_;
  Setting start_setting_;
  Variant start_;
  WorkloadChanges changes_;
  TrialContext context_;
  Trials trials_;
  std::optional<SearchSpace> space_;
  std::optional<Judge> judge_;

  int screening_ = 1;  // Replications.
  int full_ = 1;
  double lookups_in_trial_ = 0;  // In a full one.
  bool searches_locally_ = true;
  double progress_ = 0;

  std::optional<Profile> profile_;
  std::optional<Forecast> forecast_;
  std::optional<Trials> confirmation_;  // The latest.
  std::map<Choice, const Measurement*> tried_;
};

}  // namespace lakesim
