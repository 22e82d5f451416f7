#include "report/findings/alerts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "report/findings/cell_sentences.h"
#include "report/findings/harm.h"
#include "report/text/frequency.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

struct CellAlert {
  const Cell* cell;
  double harm;
  std::string clause;
};

// A group is worth naming if the overall figure does not already tell how bad it is.
void alert_to_groups(const Cell& cell, std::vector<CellAlert>& alerts) {
  constexpr double kWorseThanOverall = 1.25;
  const std::vector<const Row*> groups = badly_served_groups(cell);
  if (groups.empty() ||
      unacceptable_share(*groups.front()) < kWorseThanOverall * unacceptable_share(cell.summary)) {
    return;
  }
  alerts.push_back({&cell, unacceptable_share(*groups.front()),
                    fmt::format("{}, against {} of all queries", badly_served_clause(cell),
                                figure_of(cell, "acceptable_rate"))});
}

void alert_to_refusals(const Cell& cell, std::vector<CellAlert>& alerts) {
  const double refused = cell.summary["refused_calls_per_s"].value.value_or(0);
  if (refused <= 0) {
    return;
  }
  const double failed = cell.summary["call_failed_rate"].value.value_or(0);
  alerts.push_back({&cell, refused,
                    fmt::format("{} are refused, and {}", RateUnit(refused).phrase(refused, "call"),
                                failed > 0 ? how_often(failed, query_rate(cell),
                                                       {"fails as a result", "fail as a result"})
                                           : "their retries delay planning")});
}

std::string alert_paragraph(const SweepGrid& grid, const Cell& pick,
                            std::vector<CellAlert> alerts) {
  constexpr std::size_t kMostNamed = 3;
  const Cell* baseline = grid.baseline_of(pick);
  std::ranges::stable_sort(alerts, {}, [&](const CellAlert& alert) {
    return std::tuple(alert.cell != &pick && alert.cell != baseline, -alert.harm);
  });
  std::vector<std::string> sentences;
  for (std::size_t i = 0; i < std::min(alerts.size(), kMostNamed); ++i) {
    sentences.push_back(
        fmt::format("Under {}, {}.", full_name(grid, *alerts[i].cell), alerts[i].clause));
  }
  if (alerts.size() > kMostNamed) {
    sentences.push_back(fmt::format("The CSV files show {} like these.",
                                    counted(std::ssize(alerts) - kMostNamed, "more case")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace

std::vector<std::string> alerts_of(const SweepGrid& grid, const Cell& pick) {
  std::vector<std::string> paragraphs;
  for (const auto look_at : {alert_to_groups, alert_to_refusals}) {
    std::vector<CellAlert> alerts;
    for (const Cell& cell : grid.results().cells) {
      look_at(cell, alerts);
    }
    if (!alerts.empty()) {
      paragraphs.push_back(alert_paragraph(grid, pick, std::move(alerts)));
    }
  }
  return paragraphs;
}

}  // namespace lakesim
