#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/simulate.h"

namespace lakesim {

Command run_command() {
  return {
      .name = "run",
      .operands = "SCENARIO",
      .summary = "Simulate a scenario file, or a built-in scenario, and compare its policies",
      .flags = with_simulation_flags({}),
      .examples = {"lakesim run compare-policies",
                   "lakesim run mine.yaml --set policies.per-tier.tiers.files.ttl=20m -o out",
                   "lakesim run mine.yaml --set 'sweep.queries.dashboards.read_delay=[2s, 2m]'"},
      .run = [](const Arguments& arguments, const Registries& registries) {
        return simulate_and_report(arguments, registries,
                                   [&](Inputs& /*inputs*/) { return scenario_from(arguments); });
      }};
}

}  // namespace lakesim
