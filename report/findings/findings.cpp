#include "report/findings/findings.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "experiment/cell_setup.h"
#include "report/findings/alerts.h"
#include "report/findings/before_and_after.h"
#include "report/findings/cell_sentences.h"
#include "report/findings/harm.h"
#include "report/findings/remedies.h"
#include "report/findings/safety_sentences.h"
#include "report/findings/settings_sentence.h"
#include "report/findings/sweep_sentence.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

double rows_loss_of(const Cell* cell) { return silent_loss(cell->summary).value_or(0); }

class FindingsWriter {
 public:
  explicit FindingsWriter(const SweepGrid& grid) : grid_(&grid), choices_(recommendations(grid)) {
    // The findings describe the first circumstance that has an answer or, for a key trace, the
    // middle capacity.
    const auto answered = std::ranges::find_if(
        choices_, [](const Recommendation& choice) { return choice.basis != Basis::nothing; });
    lead_ = answered == choices_.end() ? choices_.front() : *answered;
    if (lead_.basis == Basis::hit_rate && choices_[choices_.size() / 2].basis == Basis::hit_rate) {
      lead_ = choices_[choices_.size() / 2];
    }
  }

  Findings write() {
    out_.focus = lead_.pick;
    before_ = cell_before(*grid_, *lead_.pick);
    out_.alerts = alerts_of(*grid_, *lead_.pick);
    switch (lead_.basis) {
      case Basis::nothing:
        out_.headline = lead_.pick->overloaded
                            ? "The metastore cannot keep up, so there is nothing to pick."
                            : "No look-ups were measured, so there is nothing to pick.";
        break;
      case Basis::hit_rate:
        on_hit_rate();
        break;
      case Basis::freshness_unknown:
        on_load_alone();
        break;
      case Basis::too_little_log:
        on_too_little_log();
        return out_;
      case Basis::only_bounds:
        on_only_bounds();
        break;
      case Basis::safe:
      case Basis::inconclusive:
      case Basis::least_bad:
        on_safety();
        break;
    }
    on_bounds();
    add("Sweep", sweep_sentence(*grid_, choices_, lead_));
    on_lost_rows();
    on_overload();
    on_next_step();
    return out_;
  }

 private:
  using Basis = Recommendation::Basis;

  bool has_rivals() const { return lead_.candidates.size() > 1; }
  std::string picked() const { return grid_->choice(*lead_.pick); }
  std::string figure(std::string_view metric) const { return figure_of(*lead_.pick, metric); }

  // "155 metastore calls a day", in the unit that suits the pick.
  std::string calls_of(const Cell& cell) const {
    return RateUnit(metastore_calls(*lead_.pick)).phrase(metastore_calls(cell), "metastore call");
  }

  std::string circumstance(const Cell& cell) const { return grid_->circumstance(cell); }
  std::string in_full(const Cell& cell) const { return full_name(*grid_, cell); }

  // Sets the headline, after the sweep point if there are several. `opening` is in lower case. It
  // is empty if the headline starts with a policy's name, whose case must stay as it is.
  void lead_with(std::string opening, const std::string& rest) {
    if (choices_.size() > 1) {
      opening.insert(0, fmt::format("At {}, ", circumstance(*lead_.pick)));
    } else if (!opening.empty()) {
      opening.front() = absl::ascii_toupper(opening.front());
    }
    out_.headline = opening + rest;
  }

  void add(const char* topic, const std::string& text, bool is_caution = false) {
    if (!text.empty()) {
      out_.findings.push_back({topic, text, is_caution});
    }
  }

  // Whether the sentences under the headline tell what goes wrong in this cell.
  bool is_in_standfirst(const Cell& cell) const {
    const bool judges_safety = lead_.basis == Basis::safe || lead_.basis == Basis::inconclusive ||
                               lead_.basis == Basis::least_bad;
    return judges_safety && &cell == before_ && does_more_harm(cell, *lead_.pick);
  }

  void on_load_and_cost() {
    add("Cost", load_sentences(*grid_, *lead_.pick) + ' ' + cost_sentences(*lead_.pick));
  }

  void on_settings() {
    const std::string settings = settings_clause(*lead_.pick);
    add("Settings", settings.empty() ? "" : as_sentence(settings));
  }

  void on_hit_rate() {
    const Cell& pick = *lead_.pick;
    out_.is_picked = has_rivals();
    lead_with("", fmt::format("{} has {} {}.", picked(),
                              has_rivals() ? "the highest hit rate," : "a hit rate of",
                              figure("hit_rate")));
    for (const Contender& other : grid_->contenders(pick)) {
      if (other.name == "lru" && other.cell != &pick) {
        out_.standfirst =
            fmt::format("For comparison, lru reaches {}.", figure_of(*other.cell, "hit_rate"));
      }
    }
    add("Result", cost_sentences(pick) + hit_rate_sentence(*grid_, pick));
    const auto beats_it = [&](const Cell* cell) {
      return cell->summary["hit_rate"].value > pick.summary["hit_rate"].value;
    };
    if (const auto bound = std::ranges::find_if(lead_.candidates, beats_it);
        bound != lead_.candidates.end()) {
      add("Bound", fmt::format("{} reaches {}, but only by knowing the future.",
                               grid_->choice(**bound), figure_of(**bound, "hit_rate")));
    }
  }

  void on_load_alone() {
    const Cell& pick = *lead_.pick;
    if (has_rivals()) {
      lead_with("the workload", " has no writes, so no policy can be shown to be safe.");
      out_.standfirst = fmt::format(
          "{} puts the least load on the metastore, but what it risks is unknown.", picked());
    } else {
      const std::string merit = caches_anything(pick) ? "has a hit rate of " + figure("hit_rate")
                                                      : "makes " + calls_of(pick);
      lead_with("", fmt::format("{} {}, but what it risks is unknown.", picked(), merit));
    }
    on_settings();
    on_risk();
    on_load_and_cost();
  }

  void on_risk() {
    const Cell& pick = *lead_.pick;
    if (!silent_loss(pick.summary)) {
      add("Risk",
          "Staleness and wrong reads are unknown, not zero, because the workload has no writes. "
          "Longer TTLs always look better without them, so add writes before you choose.",
          true);
    } else {
      add("Risk", risk_sentences(pick), lead_.basis != Basis::safe || rows_loss_of(&pick) > 0);
    }
  }

  void on_too_little_log() {
    const Cell& pick = *lead_.pick;
    out_.headline = fmt::format("There is too little log to judge: {} in {}.",
                                counted(std::llround(queries_per_run(pick)), "query", "queries"),
                                rounded(pick.period.length));
    out_.standfirst = fmt::format(
        "Advice needs at least {} queries over at least {}, and is best from a week or more. The "
        "figures here hold for these few queries alone.",
        with_commas(std::llround(kFewestLoggedQueries)), rounded(kShortestLog));
    if (!has_rivals() || !silent_loss(pick.summary)) {
      on_risk();
    }
    on_overload();
  }

  void on_only_bounds() {
    lead_with(has_rivals() ? "each policy" : "",
              (has_rivals() ? "" : picked()) + " is only a bound.");
    out_.standfirst =
        fmt::format("No engine learns of every write at once, as `invalidate_on: perfect` does.{}",
                    has_rivals() ? fmt::format(" The best is {}.", picked()) : "");
    on_risk();
    on_load_and_cost();
  }

  void on_bounds() {
    if (lead_.bounds.empty() || !lead_.pick->knows.lake) {
      return;
    }
    const Cell& bound = *std::ranges::min(lead_.bounds, {},
                                          [](const Cell* cell) { return metastore_calls(*cell); });
    add("Bound", fmt::format("{} makes {}, but is only a bound and cannot be built: no engine "
                             "learns of every write at once.",
                             grid_->choice(bound), calls_of(bound)));
  }

  // Whether the run only measures an engine with no cache, and so leaves nothing to choose.
  bool has_nothing_to_choose() const {
    const auto is_like_the_pick = [&](const Cell* cell) {
      return !cell->overloaded && !caches_anything(*cell) &&
             unacceptable_share(cell->summary) == 0 &&
             metastore_calls(*cell) <= metastore_calls(*lead_.pick) * (1 + kNearTie) &&
             store_requests(*cell) <= store_requests(*lead_.pick) * (1 + kNearTie);
    };
    return lead_.basis == Basis::safe && std::ranges::all_of(lead_.candidates, is_like_the_pick);
  }

  void lead_with_pick() {
    const Cell& pick = *lead_.pick;
    const std::string settings = settings_clause(pick);
    lead_with(is_in_use(*grid_, pick) ? "keep " : "pick ",
              fmt::format("{}{}{}.", picked(), settings.empty() ? "" : ": ", settings));
    out_.standfirst = before_ == nullptr ? "" : change_sentences(*grid_, *before_, pick);
    if (!out_.standfirst.empty()) {
      return;
    }
    out_.standfirst = lighter_choice_sentence(*grid_, lead_);
    if (const std::string harm = harm_clause(pick); !harm.empty()) {
      out_.standfirst += fmt::format("{}Even so, {}.", out_.standfirst.empty() ? "" : " ", harm);
    }
  }

  void lead_without_pick() {
    const std::string harm = harm_clause(*lead_.pick);
    if (has_nothing_to_choose()) {
      lead_with(has_rivals() ? "no policy here caches anything" : "nothing is cached",
                ", and no query went wrong.");
      out_.standfirst = fmt::format("Under {}, queries make {}.", picked(), calls_of(*lead_.pick));
      return;
    }
    if (!has_rivals()) {
      lead_with("under ", fmt::format("{}, {}.", picked(), outcome_clause(*lead_.pick)));
    } else {
      const bool is_hopeless = lead_.basis == Basis::least_bad;
      lead_with(is_hopeless ? "no policy is safe."
                            : "the run is too short to show that any policy is safe.",
                "");
      out_.standfirst = fmt::format("The {} is {}{}.", is_hopeless ? "least bad" : "likeliest",
                                    picked(), harm.empty() ? "" : ", under which " + harm);
      if (before_ != nullptr && !before_->overloaded && does_more_harm(*before_, *lead_.pick)) {
        out_.standfirst +=
            fmt::format(" Under {}, {}.", name_of_before(*grid_, *before_), harm_clause(*before_));
      }
    }
    on_settings();
  }

  // The pick if it is unsafe or loses rows, or else the policy that it would replace, or else any
  // that loses rows. Null if none does harm that matters.
  const Cell* cell_to_remedy() const {
    if (lead_.basis != Basis::safe || rows_loss_of(lead_.pick) > 0) {
      return lead_.pick;
    }
    if (before_ != nullptr && does_more_harm(*before_, *lead_.pick)) {
      return before_;
    }
    const Cell* worst = losing_most();
    return worst == lead_.pick ? nullptr : worst;
  }

  void on_remedy(const Cell& harmful) {
    if (const std::string advice = remedy_sentences(harmful); !advice.empty()) {
      add("Remedy", fmt::format("Under {}, {}", in_full(harmful), advice));
    }
  }

  void on_trade_off() {
    if (lead_.runner_up != nullptr && !is_in_standfirst(*lead_.runner_up)) {
      add("Trade-off", trade_off_sentence(*grid_, lead_));
    }
  }

  void on_safety() {
    const bool has_choice = has_rivals() && !has_nothing_to_choose();
    out_.is_picked = lead_.basis == Basis::safe && has_choice;
    if (out_.is_picked) {
      lead_with_pick();
    } else {
      lead_without_pick();
    }
    on_risk();
    if (!has_rivals() && is_still_ageing(*lead_.pick)) {
      add("Ageing", as_sentence(flaw_clause(*lead_.pick, SafetyFlaw::still_ageing)), true);
    }
    // Findings call the pick "it", so those on other policies come after them all.
    const Cell* harmful = cell_to_remedy();
    if (harmful == lead_.pick) {
      on_remedy(*harmful);
    }
    on_load_and_cost();
    add("Why", has_choice ? reason_sentences(*grid_, lead_) : "");
    add("Unsure", few_incidents_sentence(*lead_.pick), lead_.basis == Basis::inconclusive);
    on_trade_off();
    if (harmful != nullptr && harmful != lead_.pick) {
      on_remedy(*harmful);
    }
  }

  // The pick, unless another cell loses rows more often.
  const Cell* losing_most() const {
    const Cell* worst = lead_.pick;
    for (const Cell& cell : grid_->results().cells) {
      worst = rows_loss_of(&cell) > rows_loss_of(worst) ? &cell : worst;
    }
    return worst;
  }

  void on_lost_rows() {
    const Cell* worst = losing_most();
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const Cell& cell : grid_->results().cells) {
      if (rows_loss_of(&cell) > 0 && seen.insert(grid_->contender(cell).name).second) {
        names.push_back(grid_->contender(cell).name);
      }
    }
    if (worst == lead_.pick || (is_in_standfirst(*worst) && names.size() == 1)) {
      return;
    }
    const bool all_lose = names.size() == grid_->contenders(*worst).size();
    const std::string opening =
        names.size() > 1
            ? fmt::format("Rows are lost under {}. The worst is {}, where",
                          all_lose ? "every policy" : in_a_list(names, 6), in_full(*worst))
            : fmt::format("Under {},", in_full(*worst));
    add("Lost rows",
        fmt::format("{} {}.{}", opening, harm_clause(*worst, kLostRows), groups_sentence(*worst)),
        true);
  }

  void on_next_step() {
    const Cell& pick = *lead_.pick;
    if (setup_of(pick).replays_log && silent_loss(pick.summary)) {
      add("Next",
          "Only these policies were tried. `lakesim tune` searches the same logs for your engine's "
          "best settings.");
    }
  }

  void on_overload() {
    std::vector<std::string> names;
    for (const Cell& cell : grid_->results().cells) {
      if (cell.overloaded) {
        names.push_back(in_full(cell));
      }
    }
    if (!names.empty()) {
      add("Overload",
          fmt::format("The backlog grew without bound under {}, so those runs were stopped and "
                      "have no figures. More workers or more caching would help.",
                      in_a_list(names)),
          true);
    }
  }

  const SweepGrid* grid_;
  std::vector<Recommendation> choices_;
  Recommendation lead_;
  const Cell* before_ = nullptr;  // See cell_before.
  Findings out_;
};

}  // namespace

Findings findings_of(const SweepGrid& grid) { return FindingsWriter(grid).write(); }

}  // namespace lakesim
