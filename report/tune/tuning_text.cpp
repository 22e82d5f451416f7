#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "experiment/statistics/intervals.h"
#include "report/text/quantity.h"
#include "report/text/table.h"
#include "report/text/text_layout.h"
#include "report/tune/tuning_report.h"

namespace lakesim {
namespace {

std::string target_label(const Target& target) {
  return (target.group ? *target.group + ": " : "") + short_label(target.declared());
}

std::string target_text(const Target& target, std::optional<double> value) {
  return value ? quantity(*value, target.declared().unit) : "-";
}

std::string bound_text(const Bound& bound) {
  return bound.is_guard ? "no worse"
                        : (bound.is_upper ? "<= " : ">= ") + target_text(bound.target, bound.limit);
}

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
  const bool start_missed = std::ranges::any_of(tuning.goal.bounds, [&](const Bound& bound) {
    const std::optional<double> worst = bound.worst_in(tuning.start_cell);
    return !worst || bound.excess(*worst) > 0;
  });
  return text + (start_missed ? ". The starting policy does not meet the bounds." : ".");
}

TextTable tuned_settings_table(const Tuning& tuning, const std::string& heading) {
  TextTable table{{"Setting", "Start", heading}};
  for (std::size_t i = 0; i < tuning.parameters.size(); ++i) {
    table.rows.push_back({tuning.parameters[i].name, tuning.start_labels[i],
                          tuning.parameters[i].levels[tuning.winner[i]].label});
  }
  return table;
}

TextTable tuned_results_table(const Tuning& tuning, const std::string& heading) {
  TextTable table{{"Result", "Start", heading, "95% interval", "Bound", "Holds"}};
  std::vector<Target> shown;
  const auto add = [&](const Target& target, const std::string& bound, const char* holds) {
    const auto& interval = target.row_in(tuning.winner_cell).estimates[target.metric].interval;
    table.rows.push_back(
        {target_label(target), target_text(target, target.value_in(tuning.start_cell)),
         target_text(target, target.value_in(tuning.winner_cell)),
         interval ? quantity(*interval, target.declared().unit) : "", bound, holds});
    shown.push_back(target);
  };
  add(tuning.goal.objective, tuning.goal.maximizes ? "most" : "least", "");
  for (const BoundVerdict& verdict : tuning.verdicts) {
    add(verdict.bound.target, bound_text(verdict.bound), verdict.holds ? "yes" : "NO");
  }
  // What the goal leaves free may be what paid for the gain.
  for (const std::string_view name :
       {"acceptable_rate", "stale_query_rate", "metastore_calls_per_s", "list_calls_per_s",
        "memory_peak_bytes", "planning_p99_s"}) {
    const Target target{metric_index(name)};
    if (std::ranges::find(shown, target) == shown.end() && target.value_in(tuning.winner_cell)) {
      add(target, "", "");
    }
  }
  return table;
}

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

std::string how_it_was_tuned(const Tuning& tuning) {
  const Cell& cell = tuning.winner_cell;
  const std::string confirmation =
      tuning.is_replay
          ? fmt::format(
                "The search saw the log up to {}. The results above are from the {} after that.",
                rounded(tuning.search_period.end()), rounded(cell.period.length))
          : fmt::format("The results above are from {} that the search did not see.",
                        counted(cell.replications, "replication"));
  return paragraph(
      fmt::format("{}{} In all it took {} and {} look-ups.", confirmation,
                  tuning.confirmations > 1
                      ? fmt::format(" {} failed that check, so a more careful choice was made.",
                                    counted(tuning.confirmations - 1, "earlier winner"))
                      : "",
                  counted(tuning.search_cost.runs, "run"), with_commas(tuning.search_cost.lookups)),
      "Method  ");
}

}  // namespace

std::string tuning_text(const Tuning& tuning) {
  const std::string heading = tuning.succeeded ? "Winner" : "Closest";
  std::string text = paragraph(fmt::format("{}: tuning {}", tuning.name, tuning.policy)) + "\n" +
                     paragraph(tuning_headline(tuning)) + "\n" +
                     plain_table(tuned_settings_table(tuning, heading)) + "\n" +
                     plain_table(tuned_results_table(tuning, heading)) + "\n";
  for (const std::string& sentence : tuning.advice) {
    text += paragraph(sentence, "Advice  ");
  }
  text += what_matters_most(tuning) + how_it_was_tuned(tuning);
  for (const std::string& sentence : tuning.notes) {
    text += paragraph(sentence, "Note    ");
  }
  if (tuning.succeeded && !tuning.engine_settings.empty()) {
    text += "\n" + tuning.engine_settings;
  }
  return text;
}

}  // namespace lakesim
