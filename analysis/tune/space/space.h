// The settings that a request lets a search change, and the scenario that each choice stands for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/tune/setup/problem.h"
#include "analysis/tune/space/table_list.h"
#include "analysis/tune/space/tunable.h"

namespace lakesim {

// The scenario with `policy` alone, and nothing that only a comparison needs.
Setting with_one_policy(Setting scenario, const std::string& policy);

class SearchSpace {
 public:
  // `measure` gives a short trial of a scenario; `period` is the one that it measures. `problem`
  // and `request` must outlive the space. Throws InputError if there is nothing to tune, or if the
  // workload cannot judge what is asked for.
  SearchSpace(const TuningProblem& problem, const TuneRequest& request, const Variant& start,
              const Period& period, const std::function<const Cell&(const Setting&)>& measure,
              Inputs& inputs);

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
    return with_one_policy(whole_scenario(choice), problem_->policy);
  }

  // The scenario in which the policy plans and reads in the same way, but caches nothing.
  Setting scenario_without_cache() const;

  // Empty without an engine.
  std::string engine_settings(const Choice& choice) const;

 private:
  // A TTL that each group has its own value of.
  struct TtlByGroup {
    Tunable for_all;
    std::vector<std::size_t> parameters;
  };

  // The values that a parameter may take. If `most` is below `least`, it keeps its starting value.
  struct Span {
    double least = 1;
    double most = 0;
  };

  void adopt_engine(const Variant& start);
  void choose_groups(const Variant& start, const Cell& cell);
  bool is_wanted(const Tunable& tunable, const Variant& start, const Cell& cell);
  void add_ttl(const Tunable& tunable, const Variant& start, const Variant& base,
               const Period& period);
  void add_parameter(const Tunable& tunable, const Variant& start, const Variant& base, Span span);
  void add_table_list(const Variant& start);
  Level level_for(const Tunable& tunable, double amount) const;

  void put_strictest_ttls(Setting& scenario, const Choice& choice) const;
  void keep_to_printed_settings(Setting& policy) const;
  Setting engine_properties(const Setting& policy) const;
  std::string settings_of_each_group(const Setting& policy) const;

  const TuningProblem* problem_;
  const TuneRequest* request_;
  Setting base_;  // The scenario that each choice is applied to.
  const Engine* engine_ = nullptr;
  FormatList formats_;  // Those of the workload.

  std::vector<std::uint32_t> groups_;  // Those that may be treated differently from each other.
  std::vector<TtlByGroup> ttls_by_group_;
  TableList table_list_;
  std::size_t first_listing_ = 0;  // The parameter of the list's first group.

  std::vector<Parameter> parameters_;
  std::vector<std::string> start_labels_;
  std::vector<std::string> notes_;
};

}  // namespace lakesim
