#include "report/findings/sweep_sentence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/text.h"
#include "report/findings/harm.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// What `choice` comes to, if that is not what the headline says. Otherwise empty.
std::string differing_answer(const SweepGrid& grid, const Recommendation& choice,
                             const Recommendation& lead) {
  using Basis = Recommendation::Basis;
  if (choice.basis == Basis::nothing) {
    return "no answer";
  }
  if (choice.basis == Basis::inconclusive || choice.basis == Basis::too_little_log ||
      choice.basis == Basis::only_bounds) {
    return choice.basis == lead.basis ? "" : "no pick";
  }
  if (choice.basis == Basis::least_bad && lead.basis != Basis::least_bad) {
    return "nothing safe";
  }
  const std::string name = grid.choice(*choice.pick);
  const bool loses_rows = kLostRows.share(choice.pick->summary) > 0;
  if (name == grid.choice(*lead.pick) && choice.basis == lead.basis &&
      (!loses_rows || kLostRows.share(lead.pick->summary) > 0)) {
    return {};
  }
  return loses_rows ? name + " (losing rows)" : name;
}

struct SweepAnswer {
  std::string text;
  std::vector<std::string> places;  // The circumstances at which it holds.
};

// "lru at capacity 1%; sieve at capacity 2% and capacity 5%".
std::string answers_clause(const std::vector<SweepAnswer>& answers) {
  constexpr std::size_t kMostAnswers = 4;
  constexpr std::size_t kMostPlaces = 3;
  std::vector<std::string> clauses;
  for (const SweepAnswer& answer : answers) {
    if (clauses.size() == kMostAnswers) {
      clauses.emplace_back("and others");
      break;
    }
    clauses.push_back(fmt::format("{} at {}", answer.text, in_a_list(answer.places, kMostPlaces)));
  }
  return fmt::format("{}", fmt::join(clauses, "; "));
}

}  // namespace

std::string sweep_sentence(const SweepGrid& grid, std::span<const Recommendation> choices,
                           const Recommendation& lead) {
  using Basis = Recommendation::Basis;
  if (choices.size() == 1 || lead.basis == Basis::nothing) {
    return {};
  }
  std::vector<SweepAnswer> answers;
  std::int64_t differing = 0;
  for (const Recommendation& choice : choices) {
    if (const std::string text = differing_answer(grid, choice, lead); !text.empty()) {
      auto found = std::ranges::find(answers, text, &SweepAnswer::text);
      if (found == answers.end()) {
        found = answers.insert(found, SweepAnswer{text, {}});
      }
      found->places.push_back(grid.circumstance(*choice.pick));
      ++differing;
    }
  }
  const std::string points = with_commas(std::ssize(choices));
  if (differing > 0) {
    return fmt::format("The answer differs at {} of the {} points: {}.", with_commas(differing),
                       points, answers_clause(answers));
  }
  const bool is_a_choice = lead.candidates.size() > 1 && lead.basis != Basis::inconclusive &&
                           lead.basis != Basis::only_bounds;
  return is_a_choice
             ? fmt::format("The choice is the same at all {} points, though the figures are not.",
                           points)
             : "";
}

}  // namespace lakesim
