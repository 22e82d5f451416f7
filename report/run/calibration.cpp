#include "report/run/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "io/yaml.h"
#include "report/text/quantity.h"
#include "sim/services/service_settings.h"

namespace lakesim {
namespace {

// Puts a row of the log's own figures above those of the policies.
void add_logged_row(TextTable& table, const std::vector<std::string>& figures) {
  std::vector<TextTable::Field> row(table.labels, "");
  row.front() = "(logged)";
  row.front().strong = true;
  row.insert(row.end(), figures.begin(), figures.end());
  table.rows.insert(table.rows.begin(), std::move(row));
}

std::vector<std::string> median_and_p99(const Histogram& times) {
  return {quantity(*times.percentile(0.5), Metric::Unit::seconds),
          quantity(*times.percentile(0.99), Metric::Unit::seconds)};
}

std::string simulated_hit_rate(const Cell& cell, Tier tier) {
  const auto row = std::ranges::find(cell.tiers, name_of(tier), &Row::name);
  const bool has_rate = row != cell.tiers.end() && (*row)["hit_rate"].value;
  return has_rate ? percent(*(*row)["hit_rate"].value) : "-";
}

LoggedComparison compare_hit_rates(const SweepGrid& grid, const CellList& cells,
                                   const PerTier<LoggedLookups>& lookups) {
  TextTable table = summary_table(grid, cells, {}, nullptr);
  std::vector<std::string> logged;
  for (const Tier tier : all_of<Tier>()) {
    const auto& [hits, misses, expired] = lookups[tier];
    if (hits + misses + expired == 0) {
      continue;
    }
    logged.push_back(
        percent(static_cast<double>(hits) / static_cast<double>(hits + misses + expired)));
    table.headings.emplace_back(name_of(tier));
    auto cell = cells.begin();
    for (std::vector<TextTable::Field>& row : table.rows) {
      const bool is_heading_of_sweep_point = row.size() == 1 && row[0].text.ends_with(':');
      if (is_heading_of_sweep_point) {
        continue;
      }
      if (!(*cell)->overloaded) {
        row.emplace_back(simulated_hit_rate(**cell, tier));
      }
      ++cell;
    }
  }
  add_logged_row(table, logged);
  return {"Logged and simulated hit rates",
          "The first row is what the engine itself counted. The policy that it really ran should "
          "come close to that.",
          std::move(table)};
}

LoggedComparison compare_planning(const SweepGrid& grid, const CellList& cells,
                                  const Histogram& planning) {
  TextTable table = summary_table(grid, cells, {"planning_p50_s", "planning_p99_s"}, nullptr);
  add_logged_row(table, median_and_p99(planning));
  return {"Logged and simulated planning times",
          fmt::format("The engine timed {}. Its time includes its own processor time, which is not "
                      "simulated, and leaves out any listing that it does once the query runs.",
                      counted(planning.count(), "query", "queries")),
          std::move(table)};
}

LoggedComparison compare_latency(const Results& results) {
  const LoggedTimes& times = results.logged_times;
  const Histogram& calls = *times.metastore_calls();
  const Setting* options = results.scenario.find("metastore");
  const Drawn<Duration> simulated =
      (options != nullptr ? read_setting<MetastoreSettings>(*options) : MetastoreSettings())
          .service.latency;
  TextTable table{
      .headings = {"One call", "Median", "p99"},
      .rows = {{"simulated", rounded(simulated.quantile(0.5)), rounded(simulated.quantile(0.99))}}};
  add_logged_row(table, median_and_p99(calls));
  std::string explanation =
      &calls == &times.table_calls
          ? fmt::format("The metastore timed {} for a table, without the network.",
                        counted(calls.count(), "call"))
          : fmt::format("This is how long {} waited for partition names while planning.",
                        counted(calls.count(), "query", "queries"));
  if (const Drawn<Duration> latency = *times.metastore_latency(); latency != simulated) {
    explanation += fmt::format(" To simulate that, add --set 'metastore.latency={}'.",
                               yaml_line(write_setting(latency)));
  }
  return {"Logged and simulated metastore latency", std::move(explanation), std::move(table)};
}

}  // namespace

std::vector<LoggedComparison> logged_comparisons(const SweepGrid& grid, const CellList& cells) {
  const Results& results = grid.results();
  std::vector<LoggedComparison> comparisons;
  if (results.logged_lookups) {
    comparisons.push_back(compare_hit_rates(grid, cells, *results.logged_lookups));
  }
  if (results.logged_times.planning.count() > 0) {
    comparisons.push_back(compare_planning(grid, cells, results.logged_times.planning));
  }
  if (results.logged_times.metastore_calls() != nullptr) {
    comparisons.push_back(compare_latency(results));
  }
  return comparisons;
}

}  // namespace lakesim
