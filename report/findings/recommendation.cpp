#include "report/findings/recommendation.h"

#include <algorithm>
#include <map>
#include <string>

namespace lakesim {
namespace {

using Candidates = std::vector<const Cell*>;

auto summary_figure(std::string_view metric) {
  return [index = metric_index(metric)](const Cell* cell) {
    return cell->summary.estimates[index].value.value_or(0);
  };
}

const Cell* lightest_load(Candidates cells) {
  for (const char* metric : {"metastore_calls_per_s", "list_calls_per_s", "remedy_requests_per_s",
                             "memory_peak_bytes"}) {
    const auto figure = summary_figure(metric);
    const double least = figure(std::ranges::min(cells, {}, figure));
    std::erase_if(cells, [&](const Cell* cell) { return figure(cell) > least * (1 + kNearTie); });
  }
  return std::ranges::max(cells, {}, summary_figure("acceptable_rate"));
}

// Intervals do not come into it: a short run must not make a policy that loses more look safe.
Candidates losing_fewest_rows(Candidates cells) {
  const auto loss = [](const Cell* cell) { return *silent_loss(cell->summary); };
  const double least = loss(std::ranges::min(cells, {}, loss));
  std::erase_if(cells, [&](const Cell* cell) { return loss(cell) > least * (1 + kLossTie); });
  return cells;
}

void pick_by_safety_then_load(Recommendation& choice, Candidates cells) {
  const auto acceptable = summary_figure("acceptable_rate");
  Candidates safe = losing_fewest_rows(cells);
  choice.pick = std::ranges::max(safe, {}, acceptable);
  std::erase_if(safe, [&](const Cell* cell) { return acceptable(cell) < kAcceptableEnough; });
  choice.safe = safe.size();
  choice.basis = safe.empty() ? Recommendation::Basis::least_bad : Recommendation::Basis::safe;
  choice.pick = safe.empty() ? choice.pick : lightest_load(safe);
  const auto load = summary_figure("metastore_calls_per_s");
  std::erase_if(cells,
                [&](const Cell* cell) { return load(cell) * (1 + kNearTie) >= load(choice.pick); });
  // Of the rest, the one that does least harm: lost rows count before stale answers.
  choice.tempting =
      cells.empty() ? nullptr : std::ranges::max(losing_fewest_rows(cells), {}, acceptable);
}

// Belady's policy knows the future, so it is a bound and no choice.
bool is_only_a_bound(const Results& results, const Cell& cell) {
  const std::string path = "policies." + cell.policy + ".eviction";
  for (std::size_t i = 0; i < results.axes.size(); ++i) {
    if (results.axes[i] == "eviction" || results.axes[i] == path) {
      return cell.point[i] == "belady";
    }
  }
  const Setting* eviction = results.scenario.find_path(path);
  return eviction != nullptr && eviction->text == "belady";
}

void choose_among_candidates(const Results& results, Recommendation& choice) {
  Candidates cells = choice.candidates;
  choice.pick = cells.front();
  std::erase_if(cells, [](const Cell* cell) { return !cell->summary["hit_rate"].value; });
  const auto bound = [&](const Cell* cell) { return is_only_a_bound(results, *cell); };
  if (!std::ranges::all_of(cells, bound)) {
    std::erase_if(cells, bound);
  }
  if (cells.empty()) {
    return;
  }
  if (!cells.front()->knows.lake) {
    choice.basis = Recommendation::Basis::hit_rate;
    choice.pick = std::ranges::max(cells, {}, summary_figure("hit_rate"));
  } else if (std::ranges::any_of(cells,
                                 [](const Cell* cell) { return !silent_loss(cell->summary); })) {
    choice.basis = Recommendation::Basis::freshness_unknown;
    choice.pick = lightest_load(cells);
  } else {
    pick_by_safety_then_load(choice, cells);
  }
}

}  // namespace

std::optional<double> silent_loss(const Row& row) {
  const std::optional<double>& short_reads = row["short_read_rate"].value;
  return short_reads ? std::optional(*short_reads + row["mixed_read_rate"].value.value_or(0))
                     : std::nullopt;
}

std::vector<Recommendation> recommendations(const SweepGrid& grid) {
  std::vector<Recommendation> choices;
  std::map<std::vector<std::string>, std::size_t> numbers;
  for (const Cell& cell : grid.results().cells) {
    std::vector<std::string> circumstance;
    for (const SweptAxis& axis : grid.axes()) {
      if (!axis.is_setting) {
        circumstance.push_back(cell.point[axis.index]);
      }
    }
    const std::size_t number = numbers.try_emplace(circumstance, numbers.size()).first->second;
    choices.resize(numbers.size());
    choices[number].candidates.push_back(&cell);
  }
  for (Recommendation& choice : choices) {
    choose_among_candidates(grid.results(), choice);
  }
  return choices;
}

}  // namespace lakesim
