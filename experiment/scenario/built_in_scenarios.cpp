#include <algorithm>

#include "experiment/scenario/scenario.h"

namespace lakesim {

std::vector<BuiltInScenario> built_in_scenarios() {
  return {
#include "scenarios.inc"
  };
}

BuiltInScenario built_in_scenario(const std::string& name) {
  std::vector<BuiltInScenario> scenarios = built_in_scenarios();
  std::vector<std::string> names(scenarios.size());
  std::ranges::transform(scenarios, names.begin(), &BuiltInScenario::name);
  return scenarios[Reference{name}.index_in(names, "file or built-in scenario")];
}

}  // namespace lakesim
