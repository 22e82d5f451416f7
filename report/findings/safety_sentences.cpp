#include "report/findings/safety_sentences.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/findings/before_and_after.h"
#include "report/findings/cell_sentences.h"
#include "report/findings/harm.h"
#include "report/text/quantity.h"

namespace lakesim {

std::string flaw_clause(const Cell& cell, SafetyFlaw flaw) {
  switch (flaw) {
    case SafetyFlaw::badly_served_group:
      return badly_served_clause(cell);
    case SafetyFlaw::still_ageing:
      return "its stale entries did not expire during the run, so it gets worse with time";
    case SafetyFlaw::unsure:
      return fmt::format("as few as {} of its queries may be acceptable",
                         percent(least_acceptable(cell)));
    case SafetyFlaw::cached_listings:
      return "it caches file listings, which lost rows under other policies here";
    case SafetyFlaw::loses_more_rows:
    case SafetyFlaw::too_few_acceptable:
    case SafetyFlaw::none:
      break;
  }
  return harm_clause(cell);
}

std::string trade_off_sentence(const SweepGrid& grid, const Recommendation& choice) {
  const Cell& other = *choice.runner_up;
  return fmt::format("{} makes {} fewer metastore calls than {}, but {}.", grid.choice(other),
                     saving(metastore_calls(*choice.pick), metastore_calls(other)),
                     grid.choice(*choice.pick), flaw_clause(other, choice.runner_up_flaw));
}

std::string reason_sentences(const SweepGrid& grid, const Recommendation& choice) {
  if (choice.safe == 0) {
    const bool is_plain = choice.pick_flaw == SafetyFlaw::too_few_acceptable;
    return fmt::format("A safe policy answers at least {} of queries acceptably. With {}, {}.",
                       percent(kAcceptableEnough), grid.choice(*choice.pick),
                       is_plain ? "that share is " + figure_of(*choice.pick, "acceptable_rate")
                                : flaw_clause(*choice.pick, choice.pick_flaw));
  }
  const std::string test = fmt::format(
      "at least {} of queries get an acceptable answer, and {}", percent(kAcceptableEnough),
      silent_loss(choice.pick->summary).value_or(0) > 0 ? "no other choice loses clearly fewer rows"
                                                        : "none loses rows");
  if (choice.safe == 1) {
    return fmt::format("It is the only choice that was shown to be safe: {}.", test);
  }
  return fmt::format(
      "Of the {} that are safe, it puts the least load on the metastore, or is tied for that. "
      "Safe means that {}.",
      counted(static_cast<std::int64_t>(choice.safe), "choice"), test);
}

std::string lighter_choice_sentence(const SweepGrid& grid, const Recommendation& choice) {
  if (choice.runner_up == nullptr) {
    return {};
  }
  return choice.runner_up_flaw == SafetyFlaw::unsure
             ? fmt::format("{} has less load and may be safe too; a longer run would tell.",
                           grid.choice(*choice.runner_up))
             : "No choice with less load was shown to be safe.";
}

}  // namespace lakesim
