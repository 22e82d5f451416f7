#include "report/findings/recommendation.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "experiment/cell_setup.h"

namespace lakesim {
namespace {

using Candidates = std::vector<const Cell*>;

auto summary_figure(std::string_view metric) {
  return [index = metric_index(metric)](const Cell* cell) {
    return cell->summary.estimates[index].value.value_or(0);
  };
}

// A tie is no reason to change the settings that are in use.
const Cell* lightest_load(const SweepGrid& grid, Candidates cells) {
  for (const char* metric : {"metastore_calls_per_s", "list_calls_per_s", "get_calls_per_s",
                             "remedy_requests_per_s", "memory_peak_bytes"}) {
    const auto figure = summary_figure(metric);
    const double least = figure(std::ranges::min(cells, {}, figure));
    std::erase_if(cells, [&](const Cell* cell) { return figure(cell) > least * (1 + kNearTie); });
  }
  const auto acceptable = summary_figure("acceptable_rate");
  return std::ranges::max(cells, {}, [&](const Cell* cell) {
    return std::pair(acceptable(cell), is_in_use(grid, *cell));
  });
}

double loss_of(const Cell* cell) { return *silent_loss(cell->summary); }

// Judges the candidates of one circumstance against each other.
class SafetyJudge {
 public:
  explicit SafetyJudge(const Candidates& cells)
      : losing_least_(std::ranges::min(cells, {}, loss_of)),
        loses_rows_(cells.front()->tables.size()) {
    for (const Cell* cell : cells) {
      for (std::size_t group = 0; group < std::min(loses_rows_.size(), cell->tables.size());
           ++group) {
        loses_rows_[group] = loses_rows_[group] || silent_loss(cell->tables[group]) > 0.0;
      }
    }
    for (const Cell* cell : cells) {
      flaws_[cell] = flaw_in_figures(cell);
    }
    rule_out_lucky_listings(cells);
  }

  SafetyFlaw flaw(const Cell* cell) const { return flaws_.at(cell); }

 private:
  static bool read_alike(const Cell* first, const Cell* second) {
    return setup_of(*first).reader_options == setup_of(*second).reader_options;
  }

  // How long the policy keeps the listings of the table groups in which any policy lost rows.
  Duration listing_lifetime(const Cell* cell) const {
    Duration longest{};
    for (std::size_t group = 0; group < loses_rows_.size(); ++group) {
      const std::vector<CellSetup::Group>& groups = setup_of(*cell).groups;
      if (loses_rows_[group]) {
        longest =
            std::max(longest, group < groups.size() ? groups[group].listing_lifetime : kNever);
      }
    }
    return std::min(longest, cell->period.end());
  }

  // Wide intervals are no excuse for a policy that caches listings, since that widens the window
  // for a race. A policy that caches none already has the narrowest window that its reader allows,
  // so only a clear difference counts against it.
  bool loses_more_rows(const Cell* cell) const {
    if (loss_of(cell) <= loss_of(losing_least_) * (1 + kLossTie)) {
      return false;
    }
    if (listing_lifetime(cell) > Duration::zero() || !read_alike(cell, losing_least_)) {
      return true;
    }
    return std::ranges::any_of(std::array{"short_read_rate", "mixed_read_rate"},
                               [&](const char* metric) {
                                 const auto& own = cell->summary[metric].interval;
                                 const auto& least = losing_least_->summary[metric].interval;
                                 return own && least && own->low > least->high;
                               });
  }

  SafetyFlaw flaw_in_figures(const Cell* cell) const {
    const Estimate& acceptable = cell->summary["acceptable_rate"];
    if (loses_more_rows(cell)) {
      return SafetyFlaw::loses_more_rows;
    }
    if (acceptable.value < kAcceptableEnough) {
      return SafetyFlaw::too_few_acceptable;
    }
    if (!badly_served_groups(*cell).empty()) {
      return SafetyFlaw::badly_served_group;
    }
    if (is_still_ageing(*cell)) {
      return SafetyFlaw::still_ageing;
    }
    return least_acceptable(*cell) < kAcceptableEnough ? SafetyFlaw::unsure : SafetyFlaw::none;
  }

  // If cached listings lost rows under one policy, a shorter TTL loses them too, roughly in
  // proportion. Seeing no such loss says something only if several incidents were to be expected.
  void rule_out_lucky_listings(const Candidates& cells) {
    constexpr double kIncidentsHardToMiss = 3;
    const auto incidents = [](const Cell* cell) {
      return cell->summary["short_read_rate"].incidents.value_or(0) +
             cell->summary["mixed_read_rate"].incidents.value_or(0);
    };
    const auto uncached = std::ranges::find_if(cells, [&](const Cell* cell) {
      return flaw(cell) == SafetyFlaw::none && listing_lifetime(cell) == Duration::zero();
    });
    if (uncached == cells.end()) {
      return;
    }
    Candidates caching = cells;
    std::erase_if(caching, [&](const Cell* cell) {
      return listing_lifetime(cell) == Duration::zero() || !read_alike(cell, *uncached);
    });
    double per_second_of_ttl = 0;
    for (const Cell* cell : caching) {
      if (flaw(cell) == SafetyFlaw::loses_more_rows) {
        per_second_of_ttl = std::max(per_second_of_ttl, (incidents(cell) - incidents(*uncached)) /
                                                            to_seconds(listing_lifetime(cell)));
      }
    }
    for (const Cell* cell : caching) {
      const double expected = per_second_of_ttl * to_seconds(listing_lifetime(cell));
      if (flaw(cell) == SafetyFlaw::none && expected > 0 && expected < kIncidentsHardToMiss &&
          incidents(cell) < Estimate::kEnoughIncidents) {
        flaws_[cell] = SafetyFlaw::cached_listings;
      }
    }
  }

  const Cell* losing_least_;
  std::vector<bool> loses_rows_;  // By table group: whether it does under any candidate.
  std::map<const Cell*, SafetyFlaw> flaws_;
};

// Lost rows count before stale answers.
const Cell* least_harmful(Candidates cells) {
  const double least = loss_of(std::ranges::min(cells, {}, loss_of));
  std::erase_if(cells, [&](const Cell* cell) { return loss_of(cell) > least * (1 + kLossTie); });
  return std::ranges::max(cells, {}, summary_figure("acceptable_rate"));
}

void pick_by_safety_then_load(const SweepGrid& grid, Recommendation& choice, Candidates cells) {
  const SafetyJudge judge(cells);
  Candidates safe;
  Candidates perhaps_safe;
  for (const Cell* cell : cells) {
    const SafetyFlaw flaw = judge.flaw(cell);
    if (flaw == SafetyFlaw::none) {
      safe.push_back(cell);
    } else if (flaw == SafetyFlaw::unsure || flaw == SafetyFlaw::still_ageing) {
      perhaps_safe.push_back(cell);
    }
  }
  choice.safe = safe.size();
  if (!safe.empty()) {
    choice.basis = Recommendation::Basis::safe;
    choice.pick = lightest_load(grid, safe);
  } else if (!perhaps_safe.empty()) {
    choice.basis = Recommendation::Basis::inconclusive;
    choice.pick = least_harmful(perhaps_safe);
  } else {
    choice.basis = Recommendation::Basis::least_bad;
    choice.pick = least_harmful(cells);
  }
  choice.pick_flaw = judge.flaw(choice.pick);

  const auto load = summary_figure("metastore_calls_per_s");
  std::erase_if(cells,
                [&](const Cell* cell) { return load(cell) * (1 + kNearTie) >= load(choice.pick); });
  if (!cells.empty()) {
    choice.runner_up = least_harmful(cells);
    choice.runner_up_flaw = judge.flaw(choice.runner_up);
  }
}

// Belady's policy knows the future, and perfect invalidation knows of every write at once. Each
// shows what is possible at best, and neither can be built.
bool is_only_a_bound(const Results& results, const Cell& cell) {
  if (cell.knows.lake) {
    return setup_of(cell).is_bound;
  }
  const std::string path = "policies." + cell.policy + ".eviction";
  for (std::size_t i = 0; i < results.axes.size(); ++i) {
    if (results.axes[i] == "eviction" || results.axes[i] == path) {
      return cell.point[i] == "belady";
    }
  }
  const Setting* eviction = results.scenario.find_path(path);
  return eviction != nullptr && eviction->text == "belady";
}

void choose_among_candidates(const SweepGrid& grid, Recommendation& choice) {
  Candidates cells = choice.candidates;
  choice.pick = cells.front();
  std::erase_if(cells, [](const Cell* cell) { return !cell->summary["hit_rate"].value; });
  const auto bound = [&](const Cell* cell) { return is_only_a_bound(grid.results(), *cell); };
  const bool all_are_bounds = std::ranges::all_of(cells, bound);
  if (!all_are_bounds) {
    std::ranges::copy_if(cells, std::back_inserter(choice.bounds), bound);
    std::erase_if(cells, bound);
  }
  if (cells.empty()) {
    return;
  }
  if (!cells.front()->knows.lake) {
    choice.basis = Recommendation::Basis::hit_rate;
    choice.pick = std::ranges::max(cells, {}, summary_figure("hit_rate"));
    return;
  }
  if (std::ranges::any_of(cells, [](const Cell* cell) { return !silent_loss(cell->summary); })) {
    choice.basis = Recommendation::Basis::freshness_unknown;
    choice.pick = lightest_load(grid, cells);
  } else {
    pick_by_safety_then_load(grid, choice, cells);
  }
  if (has_too_little_log(*choice.pick)) {
    choice.basis = Recommendation::Basis::too_little_log;
  } else if (all_are_bounds) {
    choice.basis = Recommendation::Basis::only_bounds;
  }
}

}  // namespace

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
    choose_among_candidates(grid, choice);
  }
  return choices;
}

}  // namespace lakesim
