#include "report/explain/explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/explain/history_story.h"
#include "report/explain/incident_story.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

std::string where_it_happened(const Results& results, const FoundIncident& found) {
  std::string where = "Under policy " + quote(found.cell->policy);
  for (std::size_t i = 0; i < results.axes.size(); ++i) {
    where += fmt::format(", {} = {}", printable(results.axes[i]), printable(found.cell->point[i]));
  }
  return fmt::format("{}, {} of queries are {}. This is one of them.", where,
                     rounded(Share{found.rate()}), name_of(found.incident->outcome));
}

std::string why_none_is_shown(const Results& results, const WantedIncident& wanted) {
  const bool overloaded = std::ranges::any_of(
      results.cells, [&](const Cell& cell) { return wanted.takes(cell) && cell.overloaded; });
  return fmt::format("No measured query was {}{} under {}.{}",
                     wanted.outcome ? name_of(*wanted.outcome) : "wrong",
                     wanted.cause ? fmt::format(" because of {}", name_of(*wanted.cause)) : "",
                     wanted.policy ? "policy " + quote(*wanted.policy) : "any policy",
                     overloaded ? " A run was overloaded, and was stopped early."
                                : " A longer `duration` finds rarer ones.");
}

Json incident_json(const Results& results, const FoundIncident& found) {
  const Incident& incident = *found.incident;
  const auto seconds = [](std::optional<Time> at) { return at ? Json(to_seconds(*at)) : Json(); };
  const auto bytes = [](std::optional<Bytes> size) { return size ? Json(size->count) : Json(); };
  const auto rows = [&](std::int64_t count) { return incident.listed_size ? Json(count) : Json(); };
  Json point = Json::object();
  for (std::size_t i = 0; i < results.axes.size(); ++i) {
    point[results.axes[i]] = found.cell->point[i];
  }
  Json steps = Json::array();
  for (const IncidentStory::Step& step : incident_story(incident, *found.cell).steps) {
    steps.push_back({{"at_s", to_seconds(step.at)}, {"label", step.label}, {"text", step.text}});
  }
  return {{"policy", found.cell->policy},
          {"point", point},
          {"outcome", name_of(incident.outcome)},
          {"cause", name_of(incident.cause)},
          {"outcome_rate", found.rate()},
          {"table", incident.table},
          {"partition", incident.partition.empty() ? Json() : Json(incident.partition)},
          {"fetched_s", seconds(incident.fetched_at)},
          {"written_s", seconds(incident.written_at)},
          {"arrived_s", seconds(incident.arrived_at)},
          {"read_s", seconds(incident.read_at)},
          {"listed_size", bytes(incident.listed_size)},
          {"opened_size", bytes(incident.opened_size)},
          {"rows_expected", rows(incident.rows_expected)},
          {"rows_returned", rows(incident.rows_returned)},
          {"steps", steps}};
}

}  // namespace

std::string explanation_text(const Results& results, const WantedIncident& wanted) {
  const auto [chosen, other_kinds] = choose_incident(results, wanted);
  std::string text = chosen ? paragraph(where_it_happened(results, *chosen)) + '\n' +
                                  plain_story(incident_story(*chosen->incident, *chosen->cell))
                            : paragraph(why_none_is_shown(results, wanted));
  text += other_kinds.empty() ? "" : "\nAlso seen:\n";
  for (const auto& [outcome, cause] : other_kinds) {
    text += fmt::format("  --outcome {} --cause {}\n", name_of(outcome), name_of(cause));
  }
  const std::string history = long_history_story(results, wanted);
  return history.empty() ? text : text + '\n' + history;
}

Json explanation_json(const Results& results, const WantedIncident& wanted) {
  const auto [chosen, other_kinds] = choose_incident(results, wanted);
  Json also_seen = Json::array();
  for (const auto& [outcome, cause] : other_kinds) {
    also_seen.push_back({{"outcome", name_of(outcome)}, {"cause", name_of(cause)}});
  }
  return {{"text", explanation_text(results, wanted)},
          {"incident", chosen ? incident_json(results, *chosen) : Json()},
          {"also_seen", also_seen}};
}

}  // namespace lakesim
