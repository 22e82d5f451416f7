#include "report/findings/before_and_after.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "report/findings/cell_sentences.h"
#include "report/findings/harm.h"
#include "report/findings/recommendation.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// A paired difference decides where there is one. Only differences from the baseline are kept.
bool makes_fewer_calls(const SweepGrid& grid, const Cell& before, const Cell& pick) {
  const Difference* difference = difference_in(pick, "metastore_calls_per_s");
  if (grid.baseline_of(pick) == &before) {
    return difference != nullptr && difference->interval.high < 0;
  }
  return metastore_calls(pick) * (1 + kNearTie) < metastore_calls(before);
}

// "35% more metastore calls", "14 times as many metastore calls".
std::string increase_of(std::string_view request, double before, double after) {
  if (before <= 0) {
    return RateUnit(after).phrase(after, request);
  }
  const double ratio = after / before;
  return ratio < 2
             ? fmt::format("{:.0f}% more {}s", (ratio - 1) * 100, request)
             : fmt::format("{} times as many {}s",
                           rounded(ratio < 10 ? std::round(ratio * 10) / 10 : std::round(ratio)),
                           request);
}

// On what the pick needs much more of. Empty if there is nothing.
std::string price_sentence(const Cell& before, const Cell& pick) {
  constexpr double kMoreRequests = 1.1;
  constexpr double kSlowerPlanning = 1.5;
  constexpr double kNoticeableSeconds = 0.1;
  std::vector<std::string> prices;
  if (metastore_calls(pick) > kMoreRequests * metastore_calls(before)) {
    prices.push_back(increase_of("metastore call", metastore_calls(before), metastore_calls(pick)));
  }
  if (store_requests(pick) > kMoreRequests * store_requests(before)) {
    prices.push_back(
        increase_of("object-store request", store_requests(before), store_requests(pick)));
  }
  const double planning = pick.summary["planning_p99_s"].value.value_or(0);
  const double planning_before = before.summary["planning_p99_s"].value.value_or(0);
  if (planning >
      std::max(kSlowerPlanning * planning_before, planning_before + kNoticeableSeconds)) {
    prices.push_back(fmt::format("slower planning ({} at p99, up from {})",
                                 figure_of(pick, "planning_p99_s"),
                                 figure_of(before, "planning_p99_s")));
  }
  return prices.empty() ? "" : fmt::format(" The price is {}.", in_a_list(prices));
}

// For a pick that saves calls and does about as much harm as `before`, or more.
std::string saving_sentences(const std::string& name, const Cell& before, const Cell& pick) {
  const std::string saved = saving(metastore_calls(before), metastore_calls(pick));
  const double loss = *silent_loss(pick.summary);
  const double loss_before = silent_loss(before.summary).value_or(0);
  const std::string harm = harm_clause(pick);
  if (loss == 0 || loss_before == 0) {
    return fmt::format("That makes {} fewer metastore calls than {}{}.", saved, name,
                       (harm.empty() ? ", and " : ". But ") + outcome_clause(pick));
  }
  // A rare loss that the pick did not cause is left to the finding on its risk.
  constexpr double kLossWorthRepeating = 1e-3;
  const bool repeats = loss >= kLossWorthRepeating || does_more_harm(pick, before);
  return fmt::format("That saves {} of metastore calls and loses {} {}.{}", saved,
                     loss <= loss_before ? "no more rows than" : "about as many rows as", name,
                     repeats ? " Even so, " + harm + "." : "");
}

}  // namespace

const Cell* cell_before(const SweepGrid& grid, const Cell& pick) {
  for (const Contender& contender : grid.contenders(pick)) {
    if (contender.cell != &pick && is_in_use(grid, *contender.cell)) {
      return contender.cell;
    }
  }
  return grid.baseline_of(pick);
}

std::string name_of_before(const SweepGrid& grid, const Cell& before) {
  // A swept TTL or capacity means nothing to a policy with no cache.
  return caches_anything(before) ? grid.choice(before) : grid.contender(before).name;
}

bool does_more_harm(const Cell& before, const Cell& pick) {
  const auto loss = [](const Cell& cell) { return silent_loss(cell.summary).value_or(0); };
  return before.overloaded || loss(before) > loss(pick) * (1 + kLossTie) ||
         unacceptable_share(before.summary) > unacceptable_share(pick.summary) * (1 + kLossTie);
}

std::string change_sentences(const SweepGrid& grid, const Cell& before, const Cell& pick) {
  const std::string name = name_of_before(grid, before);
  const std::string outcome = fmt::format("With {}, {}.", grid.choice(pick), outcome_clause(pick));
  if (before.overloaded) {
    return fmt::format("Under {}, the backlog of calls grows without bound. {}", name, outcome);
  }
  const bool saves = makes_fewer_calls(grid, before, pick);
  if (does_more_harm(before, pick)) {
    return fmt::format("Under {}, {}. {}{}{}", name, harm_clause(before), outcome,
                       saves ? fmt::format(" It also makes {} fewer metastore calls.",
                                           saving(metastore_calls(before), metastore_calls(pick)))
                             : "",
                       price_sentence(before, pick));
  }
  return saves ? saving_sentences(name, before, pick) + price_sentence(before, pick) : "";
}

std::string saving(double before, double after) {
  const double share = 1 - after / before;
  // Whole percents would round a small saving to 0%, and a large one to 100%.
  return share < 0.02 || share > 0.98 ? percent(share) : fmt::format("{:.0f}%", share * 100);
}

}  // namespace lakesim
