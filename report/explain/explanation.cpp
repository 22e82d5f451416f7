#include "report/explain/explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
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
  return text;
}

}  // namespace lakesim
