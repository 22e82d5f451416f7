#include "report/findings/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "report/findings/alerts.h"
#include "report/findings/cell_sentences.h"
#include "report/findings/remedies.h"
#include "report/findings/settings_sentence.h"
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
    out_.alerts = alerts_of(*grid_, *lead_.pick);
    switch (lead_.basis) {
      case Basis::nothing:
        lead_with(lead_.pick->overloaded
                      ? "The metastore cannot keep up, so there is nothing to pick."
                      : "No look-ups were measured, so there is nothing to pick.");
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
    on_other_circumstances();
    on_lost_rows();
    on_overload();
    return out_;
  }

 private:
  using Basis = Recommendation::Basis;

  bool has_rivals() const { return lead_.candidates.size() > 1; }
  std::string picked() const { return grid_->choice(*lead_.pick); }
  std::string figure(std::string_view metric) const { return figure_of(*lead_.pick, metric); }

  std::string circumstance(const Cell& cell) const { return grid_->circumstance(cell); }
  std::string in_full(const Cell& cell) const { return full_name(*grid_, cell); }

  void lead_with(const std::string& headline) {
    out_.headline = choices_.size() > 1 && lead_.basis != Basis::nothing
                        ? fmt::format("At {}: {}", circumstance(*lead_.pick), headline)
                        : headline;
  }

  void add(const char* topic, const std::string& text, bool is_caution = false) {
    if (!text.empty()) {
      out_.findings.push_back({topic, text, is_caution});
    }
  }

  std::string load_sentences() const {
    return fmt::format("It makes {} metastore calls a second.{}", figure("metastore_calls_per_s"),
                       baseline_sentence(*grid_, *lead_.pick, "metastore_calls_per_s"));
  }

  void on_hit_rate() {
    out_.is_picked = has_rivals();
    const auto beats_it = [&](const Cell* cell) {
      return cell->summary["hit_rate"].value > lead_.pick->summary["hit_rate"].value;
    };
    lead_with(fmt::format("{} has {} {}.", picked(),
                          has_rivals() ? "the highest hit rate," : "a hit rate of",
                          figure("hit_rate")));
    add("Result", cost_sentences(*lead_.pick) + baseline_sentence(*grid_, *lead_.pick, "hit_rate"));
    if (const auto bound = std::ranges::find_if(lead_.candidates, beats_it);
        bound != lead_.candidates.end()) {
      add("Bound", fmt::format("{} reaches {}, but only by knowing the future.",
                               grid_->choice(**bound), figure_of(**bound, "hit_rate")));
    }
  }

  void on_load_alone() {
    lead_with(fmt::format("{} {}, but what it risks is unknown.", picked(),
                          has_rivals() ? "puts the least load on the metastore"
                                       : fmt::format("has a hit rate of {}", figure("hit_rate"))));
    add("Load", load_sentences());
    add("Cost", cost_sentences(*lead_.pick));
    on_risk();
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
    add("Why",
        fmt::format("Advice needs at least {} queries over at least {}, and is best from a week or "
                    "more. The figures above hold for these queries alone.",
                    with_commas(std::llround(kFewestLoggedQueries)), rounded(kShortestLog)),
        true);
    if (!has_rivals() || !silent_loss(pick.summary)) {
      on_risk();
    }
    on_overload();
  }

  void on_only_bounds() {
    lead_with(fmt::format(
        "{} only a bound: no engine learns of every write at once, as `invalidate_on: perfect` "
        "does.",
        has_rivals() ? "Each policy is" : picked() + " is"));
    add("Load", (has_rivals() ? fmt::format("The best is {}. ", picked()) : "") + load_sentences());
    add("Cost", cost_sentences(*lead_.pick));
    on_risk();
  }

  void on_bounds() {
    if (lead_.bounds.empty() || !lead_.pick->knows.lake) {
      return;
    }
    const Cell& bound = *std::ranges::min(lead_.bounds, {}, [](const Cell* cell) {
      return cell->summary["metastore_calls_per_s"].value;
    });
    add("Bound", fmt::format("{} makes {} metastore calls a second, but is only a bound and cannot "
                             "be built: no engine learns of every write at once.",
                             grid_->choice(bound), figure_of(bound, "metastore_calls_per_s")));
  }

  // The share of the metastore calls of `beside` that `cell` does without.
  static std::string saving(const Cell& cell, const Cell& beside) {
    const auto calls = [](const Cell& one) { return *one.summary["metastore_calls_per_s"].value; };
    return percent(1 - calls(cell) / calls(beside));
  }

  std::string loss_warning() const {
    return rows_loss_of(lead_.pick) > 0 ? fmt::format(" But {}.", loss_clause(*lead_.pick)) : "";
  }

  std::string lighter_choice_sentence() const {
    if (lead_.runner_up == nullptr) {
      return {};
    }
    return lead_.runner_up_flaw == SafetyFlaw::unsure
               ? fmt::format(" {} has less load and may be safe too; a longer run would tell.",
                             grid_->choice(*lead_.runner_up))
               : " No choice with less load was shown to be safe.";
  }

  // What the pick gains over the baseline, and what it still loses.
  std::string gain_sentences() const {
    const Cell& pick = *lead_.pick;
    const Cell* baseline = grid_->baseline_of(pick);
    const Difference* difference = difference_in(pick, "metastore_calls_per_s");
    if (baseline == nullptr || difference == nullptr || difference->interval.high >= 0) {
      return lighter_choice_sentence() + loss_warning();
    }
    const std::string name = grid_->contender(*baseline).name;
    const double loss = rows_loss_of(&pick);
    if (loss == 0 || rows_loss_of(baseline) == 0) {
      return fmt::format(" That makes {} fewer metastore calls than {}.{}", saving(pick, *baseline),
                         name, loss_warning());
    }
    constexpr double kLossForHeadline = 1e-3;
    return fmt::format(
        " That saves {} of metastore calls and loses {} {}.{}", saving(pick, *baseline),
        loss <= rows_loss_of(baseline) ? "no more rows than" : "about as many rows as", name,
        loss >= kLossForHeadline ? loss_warning() : "");
  }

  std::string safety_headline() const {
    const std::string acceptable = figure("acceptable_rate");
    if (!has_rivals()) {
      return fmt::format("With {}, {} of queries are acceptable.{}", picked(), acceptable,
                         loss_warning());
    }
    if (lead_.basis == Basis::least_bad) {
      return fmt::format(
          "No policy is safe here. The least bad is {}, with {} of queries acceptable.{}", picked(),
          acceptable, loss_warning());
    }
    if (lead_.basis == Basis::inconclusive) {
      return fmt::format(
          "The run is too short to show that any policy is safe. The likeliest is {}, with {} of "
          "queries acceptable.{}",
          picked(), acceptable, loss_warning());
    }
    const std::string settings = settings_clause(*lead_.pick);
    return fmt::format("Pick {}{}{}.{}", picked(), settings.empty() ? "" : ": ", settings,
                       gain_sentences());
  }

  static std::string flaw_clause(const Cell& cell, SafetyFlaw flaw) {
    const std::string acceptable = figure_of(cell, "acceptable_rate");
    switch (flaw) {
      case SafetyFlaw::loses_more_rows:
        return fmt::format("{}; {} are acceptable", loss_clause(cell), acceptable);
      case SafetyFlaw::badly_served_group:
        return badly_served_clause(cell);
      case SafetyFlaw::still_ageing:
        return "its stale entries did not expire during the run, so it gets worse with time";
      case SafetyFlaw::unsure:
        return fmt::format("as few as {} of its queries may be acceptable",
                           percent(least_acceptable(cell)));
      case SafetyFlaw::cached_listings:
        return "it caches file listings, which lost rows under other policies here";
      case SafetyFlaw::too_few_acceptable:
      case SafetyFlaw::none:
        break;
    }
    return fmt::format("only {} of its queries are acceptable", acceptable);
  }

  std::string trade_off(const Cell& other) const {
    return fmt::format("{} makes {} fewer metastore calls than {}, but {}.", grid_->choice(other),
                       saving(other, *lead_.pick), picked(),
                       flaw_clause(other, lead_.runner_up_flaw));
  }

  std::string reason() const {
    if (lead_.safe == 0) {
      return fmt::format("A safe policy has at least {} of queries acceptable, but {}. ",
                         percent(kAcceptableEnough), flaw_clause(*lead_.pick, lead_.pick_flaw));
    }
    const std::string test =
        fmt::format("at least {} of queries acceptable and {}", percent(kAcceptableEnough),
                    rows_loss_of(lead_.pick) > 0 ? "about the fewest rows lost" : "no rows lost");
    if (lead_.safe == 1) {
      return fmt::format("It alone was shown to have {}. ", test);
    }
    return fmt::format(
        "{} have {}. Of those it needs the fewest requests, with memory breaking ties. ",
        counted(static_cast<std::int64_t>(lead_.safe), "choice"), test);
  }

  void on_safety() {
    out_.is_picked = lead_.basis == Basis::safe && has_rivals();
    lead_with(safety_headline());
    add(has_rivals() ? "Why" : "Load", (has_rivals() ? reason() : "") + load_sentences());
    add("Cost", cost_sentences(*lead_.pick));
    on_risk();
    if (!has_rivals() && is_still_ageing(*lead_.pick)) {
      add("Ageing", as_sentence(flaw_clause(*lead_.pick, SafetyFlaw::still_ageing)), true);
    }
    add("Unsure", few_incidents_sentence(*lead_.pick), true);
    add("Trade-off", lead_.runner_up != nullptr ? trade_off(*lead_.runner_up) : "");
  }

  void on_other_circumstances() {
    if (choices_.size() == 1 || lead_.basis == Basis::nothing) {
      return;
    }
    std::vector<std::string> exceptions;
    for (const Recommendation& choice : choices_) {
      const std::string name = grid_->choice(*choice.pick);
      if (choice.basis == Basis::nothing) {
        exceptions.push_back("no answer at " + circumstance(*choice.pick));
      } else if (choice.basis == Basis::inconclusive || choice.basis == Basis::too_little_log ||
                 choice.basis == Basis::only_bounds) {
        if (choice.basis != lead_.basis) {
          exceptions.push_back("no pick at " + circumstance(*choice.pick));
        }
      } else if (choice.basis == Basis::least_bad && lead_.basis != Basis::least_bad) {
        exceptions.push_back("nothing safe at " + circumstance(*choice.pick));
      } else if (name != picked() || choice.basis != lead_.basis ||
                 (rows_loss_of(choice.pick) > 0 && rows_loss_of(lead_.pick) == 0)) {
        exceptions.push_back(in_full(*choice.pick) +
                             (rows_loss_of(choice.pick) > 0 ? " (losing rows)" : ""));
      }
    }
    const std::string points = with_commas(std::ssize(choices_));
    if (!exceptions.empty()) {
      add("Sweep", fmt::format("The answer differs at {} of the {} points: {}.",
                               with_commas(std::ssize(exceptions)), points, in_a_list(exceptions)));
    } else if (has_rivals() && lead_.basis != Basis::inconclusive &&
               lead_.basis != Basis::only_bounds) {
      add("Sweep",
          fmt::format("The choice is the same at all {} points, though the figures are not.",
                      points));
    }
  }

  void on_lost_rows() {
    const Cell* worst = lead_.pick;
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const Cell& cell : grid_->results().cells) {
      if (rows_loss_of(&cell) > 0 && seen.insert(grid_->contender(cell).name).second) {
        names.push_back(grid_->contender(cell).name);
      }
      worst = rows_loss_of(&cell) > rows_loss_of(worst) ? &cell : worst;
    }
    if (worst != lead_.pick) {
      const std::string others = names.size() > 1
                                     ? fmt::format("Rows are lost under {}. The worst is {}, where",
                                                   in_a_list(names, 6), in_full(*worst))
                                     : fmt::format("Under {},", in_full(*worst));
      add("Lost rows",
          fmt::format("{} {}.{}", others, loss_clause(*worst), groups_sentence(*worst)), true);
    }
    const Cell& losing = rows_loss_of(lead_.pick) > 0 ? *lead_.pick : *worst;
    if (const std::string advice = remedy_sentences(losing); !advice.empty()) {
      add("Remedy", fmt::format("Under {}, {}", in_full(losing), advice));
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
  Findings out_;
};

}  // namespace

Findings findings_of(const SweepGrid& grid) { return FindingsWriter(grid).write(); }

}  // namespace lakesim
