// The settings that a request lets a search change, and the scenario that each choice stands for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/tune/tunable.h"
#include "analysis/tune/tune.h"

namespace lakesim {

// The scenario with `policy` alone, and nothing that only a comparison needs.
Setting with_one_policy(Setting scenario, const std::string& policy);

class SearchSpace {
 public:
  // `measure` gives a short trial of a scenario; `period` is the one that it measures. Throws
  // InputError if there is nothing to tune, or if the workload cannot judge what is asked for.
  SearchSpace(const Setting& source, const std::string& policy, const TuneRequest& request,
              const Variant& start, const Period& period,
              const std::function<const Cell&(const Setting&)>& measure, Inputs& inputs);

  // A parameter that is not searched, but that the engine's settings must state, has one level.
  const std::vector<Parameter>& parameters() const { return parameters_; }
  const std::vector<std::string>& start_labels() const { return start_labels_; }
  const std::vector<std::string>& notes() const { return notes_; }

  Choice origin() const;

  // `choice`, with each parameter of one kind at its highest level up to `amount`, or else its
  // lowest.
  Choice with_all(Choice choice, Parameter::Kind kind, double amount) const;

  // With every policy of the source.
  Setting whole_scenario(const Choice& choice) const;
  Setting scenario(const Choice& choice) const {
    return with_one_policy(whole_scenario(choice), policy_);
  }

  std::string engine_settings(const Choice& choice) const;

 private:
  Setting engine_properties(const Setting& scenario) const;
  void adopt_engine(const Variant& start);
  bool is_wanted(const Tunable& tunable, const Variant& start, const Cell& cell);
  void add_parameter(const Tunable& tunable, const Variant& start, const Variant& base,
                     double least, double most);
  Level level_for(const Tunable& tunable, double amount) const;

  const TuneRequest* request_;
  std::string policy_;
  Setting base_;  // The scenario that each choice is applied to.
  const Engine* engine_ = nullptr;
  FormatList formats_;  // Those of the workload.
  std::vector<Parameter> parameters_;
  std::vector<std::string> start_labels_;
  std::vector<std::string> notes_;
};

}  // namespace lakesim
