#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/csv.h"
#include "io/files.h"
#include "io/yaml.h"
#include "report/html/html.h"
#include "report/run/result_csv.h"
#include "report/tune/tuning_charts.h"
#include "report/tune/tuning_report.h"
#include "report/tune/tuning_tables.h"

namespace lakesim {
namespace {

std::vector<Target> tuned_targets(const Tuning& tuning) {
  std::vector<Target> targets{tuning.goal.objective, tuning.trade_off.target};
  for (const BoundVerdict& verdict : tuning.verdicts) {
    if (std::ranges::find(targets, verdict.bound.target) == targets.end()) {
      targets.push_back(verdict.bound.target);
    }
  }
  return targets;
}

// From the best objective to the worst.
std::vector<const TriedChoice*> trials_in_order(const Tuning& tuning) {
  std::vector<const TriedChoice*> trials;
  for (const TriedChoice& tried : tuning.tried) {
    trials.push_back(&tried);
  }
  std::ranges::stable_sort(trials, {}, [&](const TriedChoice* tried) {
    const std::optional<double> value = tuning.goal.objective.value_in(tried->cell);
    return std::pair(!value, value.value_or(0) * (tuning.goal.maximizes ? -1 : 1));
  });
  return trials;
}

std::string trials_csv(const Tuning& tuning, bool frontier_only) {
  const std::vector<Target> targets = tuned_targets(tuning);
  std::vector<std::string> fields;
  for (const Parameter& parameter : tuning.parameters) {
    fields.push_back(spreadsheet_text(parameter.name));
  }
  for (const Target& target : targets) {
    fields.push_back(spreadsheet_text(target.name()));
    if (target.declared().has_interval) {
      fields.push_back(spreadsheet_text(target.name() + "_low"));
      fields.push_back(spreadsheet_text(target.name() + "_high"));
    }
  }
  fields.insert(fields.end(), {"meets_bounds", "winner"});
  std::string csv = csv_record(fields);
  for (const TriedChoice* tried : trials_in_order(tuning)) {
    if (frontier_only && !tried->is_on_frontier) {
      continue;
    }
    fields.clear();
    for (std::size_t parameter = 0; parameter < tuning.parameters.size(); ++parameter) {
      fields.push_back(
          spreadsheet_text(tuning.parameters[parameter].levels[tried->choice[parameter]].label));
    }
    for (const Target& target : targets) {
      const std::optional<double> value = target.value_in(tried->cell);
      const auto& interval = target.row_in(tried->cell).estimates[target.metric].interval;
      fields.push_back(value ? csv_number(*value) : "");
      if (target.declared().has_interval) {
        fields.push_back(interval ? csv_number(interval->low) : "");
        fields.push_back(interval ? csv_number(interval->high) : "");
      }
    }
    fields.push_back(spell(tried->meets_bounds));
    fields.push_back(spell(tuning.succeeded && tried->choice == tuning.winner));
    csv += csv_record(fields);
  }
  return csv;
}

std::string sensitivity_csv(const Tuning& tuning) {
  std::string csv = csv_record(std::vector<std::string>{
      "setting", "from", "to", spreadsheet_text(tuning.goal.objective.name() + "_change"),
      spreadsheet_text(tuning.trade_off.target.name() + "_change")});
  for (const Sensitivity& sensitivity : tuning.sensitivities) {
    const Parameter& parameter = tuning.parameters[sensitivity.parameter];
    csv += csv_record(std::vector{
        spreadsheet_text(parameter.name),
        spreadsheet_text(parameter.levels[tuning.winner[sensitivity.parameter]].label),
        spreadsheet_text(parameter.levels[sensitivity.level].label),
        csv_number(sensitivity.objective_change), csv_number(sensitivity.trade_off_change)});
  }
  return csv;
}

std::string classes_csv(const Tuning& tuning) {
  std::string csv = csv_record(std::vector<std::string>{"table", "class"});
  for (const TunedClass& each : tuning.problem.classes) {
    for (const std::string& table : each.tables) {
      csv += csv_record(std::vector{spreadsheet_text(table), each.name});
    }
  }
  return csv;
}

std::string ttls_csv(const Tuning& tuning) {
  std::string csv = csv_record(std::vector<std::string>{"tables", "tier", "cached", "ttl_s"});
  for (const GroupSettings& group : tuning.groups) {
    for (const Tier tier : all_of<Tier>()) {
      if (const std::optional<Duration> ttl = group.ttls[tier]) {
        csv += csv_record(std::vector{spreadsheet_text(group.name), std::string(name_of(tier)),
                                      spell(*ttl > Duration()),
                                      *ttl != kNever ? csv_number(to_seconds(*ttl)) : ""});
      }
    }
  }
  return csv;
}

std::string bounds_csv(const Tuning& tuning) {
  std::string csv = csv_record(std::vector<std::string>{"metric", "must_be", "limit", "start",
                                                        "start_holds", "winner", "winner_holds"});
  const auto number = [](std::optional<double> value) { return value ? csv_number(*value) : ""; };
  for (std::size_t i = 0; i < tuning.verdicts.size(); ++i) {
    const BoundVerdict& before = tuning.start_verdicts[i];
    const BoundVerdict& after = tuning.verdicts[i];
    csv += csv_record(std::vector<std::string>{
        spreadsheet_text(after.bound.target.name()), after.bound.is_upper ? "at most" : "at least",
        csv_number(after.bound.limit), number(before.worst), spell(before.holds),
        number(after.worst), spell(after.holds)});
  }
  return csv;
}

std::string what_if_csv(const Tuning& tuning) {
  constexpr std::array kColumns{"requests_per_s",  "metastore_calls_per_s", "list_calls_per_s",
                                "get_calls_per_s", "planning_mean_s",       "acceptable_rate",
                                "failed_rate",     "short_read_rate"};
  std::vector<std::string> fields{"what_if"};
  fields.insert(fields.end(), kColumns.begin(), kColumns.end());
  std::string csv = csv_record(fields);
  for (const WhatIf& what_if : tuning.what_ifs) {
    fields = {what_if_name(what_if)};
    for (const std::string_view column : kColumns) {
      const std::optional<double> value = what_if.cell.summary[column].value;
      fields.push_back(value ? csv_number(*value) : "");
    }
    csv += csv_record(fields);
  }
  return csv;
}

void write_confirmation(const Tuning& tuning, const std::filesystem::path& folder) {
  Results confirmation;
  const auto add = [&](const char* policy, const Cell& cell) {
    confirmation.cells.push_back(cell);
    confirmation.cells.back().policy = policy;
  };
  add("start", tuning.start_cell);
  add(tuning.succeeded ? "winner" : "closest", tuning.winner_cell);
  if (tuning.no_cache_cell) {
    add("no-cache", *tuning.no_cache_cell);
  }
  write_result_csv(confirmation, folder);
}

}  // namespace

std::vector<std::string> tuning_file_names() {
  return {"best.yaml",       "settings.txt", "report.html", "frontier.csv", "trials.csv",
          "sensitivity.csv", "bounds.csv",   "ttls.csv",    "classes.csv",  "what_if.csv",
          "summary.csv",     "tiers.csv",    "tables.csv",  "streams.csv",  "pairs.csv"};
}

void write_tuning(const Tuning& tuning, const std::filesystem::path& folder, bool plots,
                  std::vector<std::string>& warnings) {
  write_confirmation(tuning, folder);
  write_file(folder / "trials.csv", trials_csv(tuning, false));
  write_file(folder / "frontier.csv", trials_csv(tuning, true));
  write_file(folder / "sensitivity.csv", sensitivity_csv(tuning));
  write_file(folder / "bounds.csv", bounds_csv(tuning));
  if (!tuning.problem.classes.empty()) {
    write_file(folder / "classes.csv", classes_csv(tuning));
  }
  if (!tuning.what_ifs.empty()) {
    write_file(folder / "what_if.csv", what_if_csv(tuning));
  }
  if (tuning.succeeded) {
    write_file(folder / "best.yaml", yaml_document(tuning.scenario));
    write_file(folder / "settings.txt", settings_text(tuning));
    write_file(folder / "ttls.csv", ttls_csv(tuning));
  }
  TuningFigures figures;
  if (plots) {
    const std::vector charts{requests_chart(tuning), frontier_chart(tuning)};
    const std::vector<std::string> pictures = write_charts(charts, folder / "plots", warnings);
    figures = {html_figures({&charts.front(), 1}, {&pictures.front(), 1}),
               html_figures({&charts.back(), 1}, {&pictures.back(), 1})};
  }
  write_file(folder / "report.html", tuning_page(tuning, figures, warnings));
}

}  // namespace lakesim
