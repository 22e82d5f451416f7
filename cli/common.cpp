#include "cli/common.h"

#include "base/parallel.h"
#include "experiment/engines/engine_config.h"
#include "experiment/scenario/sweep.h"

namespace lakesim {

std::vector<Flag> with_common_flags(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {{"output,o", "DIR", "the folder for results (default results/NAME)"},
       {"set", "PATH=VALUE", "change an option of the scenario, as in policies.lru.ttl=5m", true},
       {"jobs,j", "N", "runs at once (default: the number of processors)"},
       {"no-plots", "", "draw no plots"},
       {"quiet,q", "", "show no progress and no table; only warnings and what failed"}});
  return own;
}

void apply_set_flags(const Arguments& arguments, Setting& scenario) {
  for (const std::string& assignment : arguments.all("set")) {
    apply_assignment(scenario, assignment);
  }
  anchor_paths(scenario, {});
  embed_engine_configs(scenario);
}

ScenarioSource scenario_from(const Arguments& arguments) {
  ScenarioSource source = load_scenario(arguments.operands.front());
  apply_set_flags(arguments, source.setting);
  return source;
}

int jobs_from(const Arguments& arguments) {
  return static_cast<int>(arguments.get<std::int64_t>("jobs", Limits::between(1, 4096))
                              .value_or(available_processors()));
}

std::filesystem::path output_from(const Arguments& arguments, const std::string& name) {
  const bool is_usable = name.find_first_not_of('.') != std::string::npos;
  return arguments.get<std::string>("output").value_or("results/" + (is_usable ? name : "unnamed"));
}

}  // namespace lakesim
