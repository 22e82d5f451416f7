#include "report/findings/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "report/findings/cell_sentences.h"
#include "report/text/quantity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

double rows_loss_of(const Cell* cell) { return silent_loss(cell->summary).value_or(0); }

class FindingsWriter {
 public:
  explicit FindingsWriter(const SweepGrid& grid) : grid_(&grid), choices_(recommendations(grid)) {
    // The first circumstance that has an answer leads; for a key trace, the middle capacity.
    const auto answered = std::ranges::find_if(
        choices_, [](const Recommendation& choice) { return choice.basis != Basis::nothing; });
    lead_ = answered == choices_.end() ? choices_.front() : *answered;
    if (lead_.basis == Basis::hit_rate && choices_[choices_.size() / 2].basis == Basis::hit_rate) {
      lead_ = choices_[choices_.size() / 2];
    }
  }

  Findings write() {
    out_.focus = lead_.pick;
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
      case Basis::safe:
      case Basis::least_bad:
        on_safety();
        break;
    }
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

  std::string circumstance(const Cell& cell) const {
    return grid_->place(cell, [](const SweptAxis& axis) { return !axis.is_setting; });
  }

  std::string in_full(const Cell& cell) const {
    return grid_->choice(cell) + (choices_.size() > 1 ? " at " + circumstance(cell) : "");
  }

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
    add("Risk",
        "Staleness and wrong reads are unknown, not zero, because the workload has no writes. "
        "Longer TTLs always look better without them, so add writes before you choose.",
        true);
  }

  // "95% fewer metastore calls".
  static std::string saving(const Cell& cell, const Cell& beside) {
    const auto calls = [](const Cell& one) { return *one.summary["metastore_calls_per_s"].value; };
    return percent(1 - calls(cell) / calls(beside)) + " fewer metastore calls";
  }

  std::string safety_headline() const {
    const Cell& pick = *lead_.pick;
    const std::string losing =
        rows_loss_of(&pick) > 0 ? fmt::format(" But {}.", loss_clause(pick)) : "";
    const std::string acceptable = figure("acceptable_rate");
    if (!has_rivals()) {
      return fmt::format("With {}, {} of queries are acceptable.{}", picked(), acceptable, losing);
    }
    if (lead_.basis == Basis::least_bad) {
      return fmt::format(
          "No policy is safe here. The least bad is {}, with {} of queries acceptable.{}", picked(),
          acceptable, losing);
    }
    const Cell* baseline = grid_->baseline_of(pick);
    const Difference* difference = difference_in(pick, "metastore_calls_per_s");
    if (baseline != nullptr && difference != nullptr && difference->interval.high < 0) {
      return fmt::format("Pick {}: {} than {}.{}", picked(), saving(pick, *baseline),
                         grid_->contender(*baseline).name, losing);
    }
    return fmt::format("Pick {}{}.{}", picked(),
                       lead_.tempting != nullptr ? ": every lighter choice is less safe" : "",
                       losing);
  }

  std::string trade_off(const Cell& other) const {
    const std::string acceptable = figure_of(other, "acceptable_rate");
    return fmt::format("{} makes {} than {}, but {}.", grid_->choice(other),
                       saving(other, *lead_.pick), picked(),
                       rows_loss_of(&other) > 0
                           ? fmt::format("{}; {} are acceptable", loss_clause(other), acceptable)
                           : fmt::format("only {} of its queries are acceptable", acceptable));
  }

  std::string reason() const {
    const std::string test =
        fmt::format("at least {} of queries acceptable and {}", percent(kAcceptableEnough),
                    rows_loss_of(lead_.pick) > 0 ? "about the fewest rows lost" : "no rows lost");
    if (lead_.safe == 0) {
      return fmt::format("None has {}. ", test);
    }
    if (lead_.safe == 1) {
      return fmt::format("It alone has {}. ", test);
    }
    return fmt::format(
        "{} have {}. Of those it needs the fewest requests, with memory breaking ties. ",
        counted(static_cast<std::int64_t>(lead_.safe), "choice"), test);
  }

  void on_safety() {
    const bool is_risky = lead_.basis != Basis::safe || rows_loss_of(lead_.pick) > 0;
    out_.is_picked = lead_.basis == Basis::safe && has_rivals();
    lead_with(safety_headline());
    add(has_rivals() ? "Why" : "Load", (has_rivals() ? reason() : "") + load_sentences());
    add("Cost", cost_sentences(*lead_.pick));
    add("Risk", risk_sentences(*lead_.pick) + groups_sentence(*lead_.pick), is_risky);
    add("Unsure", few_incidents_sentence(*lead_.pick), true);
    add("Trade-off", lead_.tempting != nullptr ? trade_off(*lead_.tempting) : "");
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
    } else if (has_rivals()) {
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
      add("Lost rows",
          fmt::format("Rows are lost under {}. The worst is {}: {}.{}", in_a_list(names, 6),
                      in_full(*worst), loss_clause(*worst), groups_sentence(*worst)),
          true);
    }
    if (worst->summary["races_stale_length"].value > 0.0) {
      add("Remedy",
          "Rows go missing when a file is overwritten in place after it was listed. A shorter TTL "
          "on the files tier narrows that window; writing each run to a new partition or snapshot "
          "closes it.");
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
