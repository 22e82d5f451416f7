#include "analysis/explain/incident_choice.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>

#include "base/enum_array.h"
#include "experiment/scenario/scenario.h"

namespace lakesim {
namespace {

// Silent losses come first, because nothing else would tell the user of them.
constexpr std::array kOutcomesToExplain{Outcome::short_read, Outcome::mixed, Outcome::failed,
                                        Outcome::stale};

// The incident with the least rank is chosen.
auto rank_of_incident(const FoundIncident& found) {
  return std::tuple(std::ranges::find(kOutcomesToExplain, found.incident->outcome), -found.rate(),
                    found.incident->arrived_at);
}

}  // namespace

double FoundIncident::rate() const {
  constexpr EnumArray<Outcome, std::string_view> kColumns{
      {"correct_rate", "stale_query_rate", "short_read_rate", "mixed_read_rate", "failed_rate"}};
  return cell->summary.column(kColumns[incident->outcome]).value_or(0);
}

IncidentChoice choose_incident(const Results& results, const WantedIncident& wanted) {
  if (!results.cells.front().knows.lake) {
    throw InputError("a key trace has no queries to explain");
  }
  IncidentChoice choice;
  for (const Cell& cell : results.cells) {
    if (!wanted.takes(cell)) {
      continue;
    }
    for (const Incident& incident : cell.incidents) {
      choice.other_kinds.emplace(incident.outcome, incident.cause);
      const FoundIncident found{&cell, &incident};
      if (wanted.takes(incident) &&
          (!choice.chosen || rank_of_incident(found) < rank_of_incident(*choice.chosen))) {
        choice.chosen = found;
      }
    }
  }
  if (choice.chosen) {
    choice.other_kinds.erase({choice.chosen->incident->outcome, choice.chosen->incident->cause});
  }
  return choice;
}

void keep_only_policy(Setting& scenario, const std::string& policy) {
  Reference{policy, {"--policy"}}.index_in(read_scenario(scenario).policy_names(), "policy");
  Setting* policies = scenario.find("policies");
  if (policies != nullptr && policies->find(policy) != nullptr && !scenario.find("sweep")) {
    std::erase_if(policies->children, [&](const Setting& one) { return one.name != policy; });
    scenario.erase("baseline");
    scenario.erase("expect");
  }
}

}  // namespace lakesim
