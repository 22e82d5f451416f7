#include "report/explain/incident_picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "report/explain/incident_story.h"
#include "report/findings/cell_sentences.h"
#include "report/html/html.h"

namespace lakesim {
namespace {

std::string steps_html(const IncidentStory& story) {
  constexpr std::array kActors{"engine", "writer", "result"};
  std::string html;
  const IncidentStory::Step* before = nullptr;
  for (const IncidentStory::Step& step : story.steps) {
    std::string when = clock_reading(step.at);
    if (before != nullptr) {
      when = step.at == before->at ? "at once" : rounded(step.at - before->at) + " later";
    }
    html += fmt::format(R"(<li class="{}"><b>{}</b><small>{}</small>{}</li>)",
                        kActors[static_cast<std::size_t>(step.actor)], html_text(step.label), when,
                        html_text(step.text));
    before = &step;
  }
  return R"(<ol class="steps">)" + html + "</ol>\n";
}

// The rows returned beside those that the file holds.
std::string file_html(const Incident& incident) {
  if (incident.outcome == Outcome::failed || incident.rows_returned >= incident.rows_expected) {
    return {};
  }
  const double kept = 100 * static_cast<double>(incident.rows_returned) /
                      static_cast<double>(incident.rows_expected);
  return fmt::format(
      R"(<div class="file"><span>In the file: {}</span><div><i style="width:100%"></i></div>)"
      R"(<span>Returned: {}</span><div><i style="width:{:.2f}%"></i><i class="lost" style="width:{:.2f}%"></i></div></div>)",
      counted(incident.rows_expected, "row"), counted(incident.rows_returned, "row"), kept,
      std::max(0.0, 99.98 - kept));
}

std::string remedies_html(const IncidentStory& story) {
  std::string html;
  for (const Remedy& remedy : story.remedies) {
    html +=
        fmt::format("<li><b>{}</b> {}<code>{}</code></li>", html_text(as_sentence(remedy.advice)),
                    html_text(remedy.effect), html_text(remedy.setting));
  }
  return html.empty() ? ""
                      : "<details open><summary>What would have helped</summary><ul>" + html +
                            "</ul></details>";
}

}  // namespace

std::string incident_pictures(const SweepGrid& grid, const Cell& focus) {
  constexpr EnumArray<Outcome, int> kOrder{{4, 3, 0, 1, 2}};  // Silent losses come first.
  std::map<std::pair<int, Cause>, std::pair<const Cell*, const Incident*>> examples;
  const auto take_from = [&](const Cell& cell) {
    for (const Incident& incident : cell.incidents) {
      examples.try_emplace({kOrder[incident.outcome], incident.cause}, &cell, &incident);
    }
  };
  take_from(focus);
  std::ranges::for_each(grid.results().cells, take_from);

  std::string html;
  for (const auto& [kind, example] : examples) {
    const auto& [cell, incident] = example;
    const IncidentStory story = incident_story(*incident, *cell);
    const std::string place = grid.shared_place(*cell);
    const std::string where =
        fmt::format("Under {}{}, in the {} table {}.", grid.contender(*cell).name,
                    place.empty() ? "" : " at " + place, incident->format, quote(incident->table));
    html += fmt::format(R"(<article class="incident"><h3>{}</h3><p>{}</p>{}{}{}</article>)"
                        "\n",
                        html_text(story.title), html_text(where), steps_html(story),
                        file_html(*incident), remedies_html(story));
  }
  return html;
}

}  // namespace lakesim
