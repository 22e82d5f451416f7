#include <fmt/format.h>

#include <algorithm>

#include "io/csv.h"
#include "io/files.h"
#include "io/yaml.h"
#include "report/charts/chart.h"
#include "report/run/result_csv.h"
#include "report/text/quantity.h"
#include "report/tune/tuning_report.h"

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

Chart frontier_chart(const Tuning& tuning) {
  const Target& across = tuning.trade_off.target;
  const Target& up = tuning.goal.objective;
  const auto axis_of = [](const Target& target) {
    return Chart::Axis{
        (target.group ? *target.group + ": " : "") + label_with_unit(target.declared()),
        target.declared().unit};
  };
  Chart chart{.kind = Chart::Kind::scatter,
              .name = "frontier",
              .title = "What each gain costs",
              .x = axis_of(across),
              .y = axis_of(up),
              .series = {{"Other trials", {"#999999", 6}},
                         {"Frontier", Look::numbered(0)},
                         {"Start", Look::numbered(1)},
                         {tuning.succeeded ? "Winner" : "Closest", Look::numbered(2)}}};
  // Shares near 100% would crowd one edge, so the axis shows what is missing.
  const bool shows_rest = across.declared().unit == Metric::Unit::fraction &&
                          across.declared().better == Metric::Better::higher;
  if (shows_rest) {
    chart.x.label += ", short of 100% by";
  }
  chart.x.log = true;
  const auto add = [&](std::size_t series, const Cell& cell) {
    if (const std::optional<double> x = across.value_in(cell)) {
      chart.series[series].points.push_back({shows_rest ? 1 - *x : *x, up.value_in(cell)});
      chart.x.log = chart.x.log && chart.series[series].points.back().x > 0;
    }
  };
  for (const TriedChoice& tried : tuning.tried) {
    add(tried.choice == tuning.winner ? 3 : tried.is_on_frontier ? 1 : 0, tried.cell);
  }
  add(2, tuning.start_cell);
  return chart;
}

}  // namespace

std::vector<std::string> tuning_file_names() {
  return {"best.yaml",   "settings.txt", "frontier.csv", "trials.csv",  "sensitivity.csv",
          "summary.csv", "tiers.csv",    "tables.csv",   "streams.csv", "pairs.csv"};
}

void write_tuning(const Tuning& tuning, const std::filesystem::path& folder, bool plots,
                  std::vector<std::string>& warnings) {
  Results confirmation{.cells = {tuning.start_cell, tuning.winner_cell}};
  confirmation.cells[0].policy = "start";
  confirmation.cells[1].policy = tuning.succeeded ? "winner" : "closest";
  write_result_csv(confirmation, folder);
  write_file(folder / "trials.csv", trials_csv(tuning, false));
  write_file(folder / "frontier.csv", trials_csv(tuning, true));
  write_file(folder / "sensitivity.csv", sensitivity_csv(tuning));
  if (tuning.succeeded) {
    write_file(folder / "best.yaml", yaml_document(tuning.scenario));
    if (!tuning.engine_settings.empty()) {
      write_file(folder / "settings.txt", tuning.engine_settings);
    }
  }
  if (plots) {
    write_charts(std::vector{frontier_chart(tuning)}, folder / "plots", warnings);
  }
}

}  // namespace lakesim
