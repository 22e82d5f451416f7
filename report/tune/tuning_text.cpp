#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "experiment/engines/engine.h"
#include "experiment/statistics/intervals.h"
#include "io/yaml.h"
#include "report/text/quantity.h"
#include "report/text/table.h"
#include "report/text/text_layout.h"
#include "report/tune/tuning_report.h"
#include "report/tune/tuning_sentences.h"
#include "report/tune/tuning_tables.h"

namespace lakesim {
namespace {

std::string what_matters_most(const Tuning& tuning) {
  if (tuning.sensitivities.empty()) {
    return {};
  }
  const std::size_t most = tuning.sensitivities.front().parameter;
  const Target& objective = tuning.goal.objective;
  const Target& other = tuning.trade_off.target;
  std::string text;
  bool matters = false;
  for (const Sensitivity& sensitivity : tuning.sensitivities) {
    if (sensitivity.parameter == most) {
      matters = matters || sensitivity.objective_change != 0;
      text +=
          fmt::format(" At {}, {} changes by {} and {} by {}.",
                      tuning.parameters[most].levels[sensitivity.level].label, objective.name(),
                      change(sensitivity.objective_change, objective.declared().unit), other.name(),
                      change(sensitivity.trade_off_change, other.declared().unit));
    }
  }
  return paragraph(matters ? tuning.parameters[most].name + " matters most." + text
                           : "Halving or doubling any one setting leaves the objective as it is.",
                   "Effect  ");
}

std::string detailed_text(const Tuning& tuning) {
  std::string text = paragraph(fmt::format("{}: tuning {}", tuning.name, tuning.problem.policy)) +
                     "\n" + paragraph(tuning_headline(tuning)) + "\n" +
                     plain_table(tuned_settings_table(tuning)) + "\n" +
                     plain_table(tuned_results_table(tuning)) + "\n";
  for (const std::string& sentence : tuning.advice) {
    text += paragraph(sentence, "Advice  ");
  }
  text += what_matters_most(tuning) + paragraph(method_sentences(tuning), "Method  ");
  for (const std::string& sentence : tuning.notes) {
    text += paragraph(sentence, "Note    ");
  }
  if (tuning.succeeded && !tuning.engine_settings.empty()) {
    return text + "\n" + settings_text(tuning);
  }
  for (const std::string& sentence : assumption_sentences(tuning)) {
    text += paragraph(sentence, "Assumes ");
  }
  return text;
}

std::string brief_text(const Tuning& tuning) {
  std::string text = paragraph(fmt::format("{}: {}; {}.", tuning.name, extent_clause(tuning),
                                           freshness_clause(tuning))) +
                     paragraph(today_sentence(tuning), "Today     ") +
                     paragraph(change_sentence(tuning), "Change    ") +
                     paragraph(requests_sentence(tuning), "Requests  ") +
                     paragraph(risk_sentence(tuning), "Risk      ");
  if (const std::optional<WorstServed> worst = worst_served(tuning, tuning.winner_cell)) {
    text += paragraph(fmt::format("In the {}, {} of answers are acceptable.", worst->name,
                                  acceptable_share(worst->acceptable)),
                      "Worst     ");
  }
  return text + paragraph(memory_sentence(tuning), "Memory    ") +
         paragraph(confirmation_sentence(tuning), "Evidence  ");
}

}  // namespace

std::string tuning_headline(const Tuning& tuning) {
  if (!tuning.succeeded) {
    std::vector<std::string> missed;
    for (const BoundVerdict& verdict : tuning.verdicts) {
      if (!verdict.holds) {
        missed.push_back(verdict.bound.target.name() + " " + bound_text(verdict.bound));
      }
    }
    return missed.empty()
               ? "Every setting that was tried overloads the metastore."
               : fmt::format("No setting was found that meets the bounds. What binds: {}.",
                             in_a_list(missed));
  }
  const Target& objective = tuning.goal.objective;
  const std::optional<double> before = objective.value_in(tuning.start_cell);
  const std::optional<double> after = objective.value_in(tuning.winner_cell);
  std::string text =
      fmt::format("Every bound holds, and {} goes from {} to {}", objective.name(),
                  tuning.start_cell.overloaded ? "overloaded" : target_text(objective, before),
                  target_text(objective, after));
  const std::optional<Difference> difference =
      paired_difference(objective.row_in(tuning.winner_cell).estimates[objective.metric],
                        objective.row_in(tuning.start_cell).estimates[objective.metric]);
  if (difference && !difference->is_clear()) {
    text += ": no clear difference";
  } else if (before > 0 && after && *after != *before) {
    text += fmt::format(": {} {}", percent(std::abs(*after / *before - 1)),
                        *after < *before ? "less" : "more");
  }
  const bool start_missed = !std::ranges::all_of(tuning.start_verdicts, &BoundVerdict::holds);
  return text + (start_missed ? ". The starting policy does not meet the bounds." : ".");
}

std::string method_sentences(const Tuning& tuning) {
  const bool was_retried = tuning.confirmations > 1 && !tuning.is_replay;
  return fmt::format(
      "{}{} In all it took {} and {} look-ups.", confirmation_sentence(tuning),
      was_retried ? fmt::format(" {} failed that check, so a more careful choice was made.",
                                counted(tuning.confirmations - 1, "earlier winner"))
                  : "",
      counted(tuning.search_cost.runs, "run"), with_commas(tuning.search_cost.lookups));
}

std::string settings_text(const Tuning& tuning) {
  const bool has_engine = !tuning.engine.empty();
  const std::string mark(has_engine ? engine_named(tuning.engine).comment_mark() : "#");
  std::string text;
  if (std::vector<std::string> sentences = assumption_sentences(tuning); !sentences.empty()) {
    const std::string opening =
        fmt::format("lakesim tuned this for {}; {}. It assumes:", extent_clause(tuning),
                    freshness_clause(tuning));
    for (const std::string& line : wrapped(opening, kTerminalWidth - mark.size() - 1)) {
      text += fmt::format("{} {}\n", mark, line);
    }
    for (const std::string& sentence : sentences) {
      const char* bullet = "-";
      for (const std::string& line : wrapped(sentence, kTerminalWidth - mark.size() - 3)) {
        text += fmt::format("{} {} {}\n", mark, std::exchange(bullet, " "), line);
      }
    }
  }
  if (has_engine) {
    return text + tuning.engine_settings;
  }
  // With no engine to speak for, the settings are those of lakesim's own policy.
  return text +
         (tuning.problem.classes.empty() ? "" : "# classes.csv has the tables of each class.\n") +
         yaml_document(*tuning.scenario.find("policies")->find(tuning.problem.policy));
}

std::string tuning_text(const Tuning& tuning) {
  return tuning.goal.is_default && tuning.succeeded ? brief_text(tuning) : detailed_text(tuning);
}

}  // namespace lakesim
