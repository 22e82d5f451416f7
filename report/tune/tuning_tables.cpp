#include "report/tune/tuning_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/findings/evidence.h"
#include "report/text/frequency.h"
#include "report/text/quantity.h"
#include "report/tune/tuning_sentences.h"

namespace lakesim {
namespace {

std::string target_label(const Target& target) {
  return (target.group ? *target.group + ": " : "") + short_label(target.declared());
}

std::string winner_heading(const Tuning& tuning) { return tuning.succeeded ? "Winner" : "Closest"; }

std::string ttl_text(std::optional<Duration> ttl) {
  return !ttl ? "-" : *ttl == Duration() ? "off" : *ttl == kNever ? "no limit" : rounded(*ttl);
}

std::string row_figure(const Row& row, std::string_view metric) {
  return target_text({metric_index(metric)}, row[metric].value);
}

}  // namespace

std::string target_text(const Target& target, std::optional<double> value) {
  return value ? quantity(*value, target.declared().unit) : "-";
}

std::string bound_text(const Bound& bound) {
  return bound.is_guard ? "no worse"
                        : (bound.is_upper ? "<= " : ">= ") + target_text(bound.target, bound.limit);
}

TextTable tuned_settings_table(const Tuning& tuning) {
  TextTable table{{"Setting", "Start", winner_heading(tuning)}};
  for (std::size_t i = 0; i < tuning.parameters.size(); ++i) {
    table.rows.push_back({tuning.parameters[i].name, tuning.start_labels[i],
                          tuning.parameters[i].levels[tuning.winner[i]].label});
  }
  return table;
}

TextTable tuned_results_table(const Tuning& tuning) {
  TextTable table{{"Result", "Start", winner_heading(tuning), "95% interval", "Bound", "Holds"}};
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

TextTable tuned_groups_table(const Tuning& tuning) {
  TextTable table{{tuning.problem.classes.empty() ? "Group" : "Class", "Tables", "Queries"}};
  std::vector<Tier> tiers;
  for (const auto& [tier, heading] : {std::pair(Tier::schema, "Schema"),
                                      {Tier::partition_names, "Partition names"},
                                      {Tier::partitions, "Partitions"},
                                      {Tier::files, "Listings"},
                                      {Tier::metadata_files, "Metadata files"}}) {
    if (std::ranges::any_of(tuning.groups, [at = tier](const GroupSettings& group) {
          return group.ttls[at].has_value();
        })) {
      tiers.push_back(tier);
      table.headings.emplace_back(heading);
    }
  }
  table.headings.insert(table.headings.end(), {"Requests/s", "Acceptable"});
  const double all = tuning.winner_cell.summary["queries"].value.value_or(0);
  for (const GroupSettings& group : tuning.groups) {
    const Row& before = tuning.start_cell.tables[group.group];
    const Row& after = tuning.winner_cell.tables[group.group];
    std::vector<TextTable::Field>& row = table.rows.emplace_back(std::vector<TextTable::Field>{
        group.name, with_commas(group.table_count),
        all > 0 ? percent(after["queries"].value.value_or(0) / all) : "-"});
    for (const Tier tier : tiers) {
      row.emplace_back(ttl_text(group.ttls[tier]));
    }
    for (const std::string_view metric : {"requests_per_s", "acceptable_rate"}) {
      row.emplace_back(row_figure(after, metric), "today " + row_figure(before, metric));
    }
  }
  return table;
}

std::string what_if_name(const WhatIf& what_if) {
  switch (what_if.kind) {
    case WhatIf::Kind::freshness:
      return "Fresh within " + rounded(what_if.fresh_within);
    case WhatIf::Kind::events:
      return "Invalidation by events";
    case WhatIf::Kind::refresh_ahead:
      return "Refresh-ahead";
    case WhatIf::Kind::new_locations:
      return "No overwrites in place";
    case WhatIf::Kind::perfect:
      break;
  }
  return "Perfect invalidation";
}

TextTable what_if_table(const Tuning& tuning) {
  TextTable table{
      {"", "Requests/s", "Change", "Mean planning", "Acceptable", "Failed", "Lost rows"}};
  const std::optional<double> usual = tuning.winner_cell.summary["requests_per_s"].value;
  const auto add = [&](const std::string& name, const Cell& cell) {
    const Row& row = cell.summary;
    if (cell.overloaded) {
      table.rows.push_back({name, "overloaded"});
      return;
    }
    const double rate = queries_per_second(tuning);
    table.rows.push_back(
        {name, row_figure(row, "requests_per_s"),
         table.rows.empty() || usual <= 0
             ? ""
             : fmt::format("{:+}%", std::lround(100 * (*row["requests_per_s"].value / *usual - 1))),
         row_figure(row, "planning_mean_s"), row_figure(row, "acceptable_rate"),
         times_a_month(row["failed_rate"].value.value_or(0) * rate),
         times_a_month(silent_loss(row).value_or(0) * rate)});
  };
  if (!tuning.what_ifs.empty()) {
    add("These settings", tuning.winner_cell);
    table.rows.back().front().strong = true;
  }
  for (const WhatIf& what_if : tuning.what_ifs) {
    add(what_if_name(what_if), what_if.cell);
  }
  return table;
}

}  // namespace lakesim
