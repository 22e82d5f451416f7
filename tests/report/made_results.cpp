#include "tests/report/made_results.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>

#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

Row made_row(std::string name, const MadeFigures& figures) {
  Row row{std::move(name), std::vector<Estimate>(metrics().size())};
  const double good = 1 - figures.stale - figures.short_reads;
  for (const auto& [metric, value] :
       std::vector<std::pair<const char*, double>>{{"lookups", 12'345'678'901'234},
                                                   {"queries", 1000},
                                                   {"hit_rate", figures.hit_rate},
                                                   {"metastore_calls_per_s", figures.calls},
                                                   {"memory_peak_bytes", figures.memory},
                                                   {"entries_peak", figures.memory / 512},
                                                   {"stale_lookup_rate", figures.stale},
                                                   {"stale_query_rate", figures.stale},
                                                   {"short_read_rate", figures.short_reads},
                                                   {"mixed_read_rate", 0},
                                                   {"failed_rate", 0},
                                                   {"correct_rate", good},
                                                   {"acceptable_rate", good}}) {
    row[metric].value = value;
    const double reach = (value == good ? 1 - good : value) / 10;
    row[metric].interval = {value - reach, value + reach};
  }
  return row;
}

template <class Unknown>
void forget_estimates(Cell& cell, const Unknown& unknown) {
  for (Row* row : {&cell.summary, &cell.tiers.front(), &cell.tables.front()}) {
    for (std::size_t i = 0; i < metrics().size(); ++i) {
      if (unknown(i)) {
        row->estimates[i] = {};
      }
    }
  }
  cell.staleness = {};
}

}  // namespace

Cell made_cell(std::string policy, const MadeFigures& figures, std::vector<std::string> point) {
  Cell cell{.policy = std::move(policy), .point = std::move(point), .replications = 5};
  cell.period = {std::chrono::hours(1), std::chrono::hours(100)};
  cell.summary = made_row("", figures);
  cell.tiers = {made_row("files", figures)};
  cell.tables = {made_row("=events", figures)};
  std::vector<double> bin;
  for (const Metric& metric : metrics()) {
    if ((metric.files & Metric::kTimeline) != 0) {
      bin.push_back(cell.summary[metric.name].value.value_or(std::nan("")));
    }
  }
  for (int i = 0; i < Period::kBins; ++i) {
    cell.timeline.insert(cell.timeline.end(), bin.begin(), bin.end());
  }
  for (int minutes = 1; minutes < 60 && figures.stale > 0; ++minutes) {
    cell.staleness.add(std::chrono::minutes(minutes));
  }
  return cell;
}

Cell knowing(Cell cell, const Knowledge& knows) {
  cell.knows = knows;
  forget_estimates(cell, [&](std::size_t i) { return !formulas()[i].applies(knows); });
  return cell;
}

Cell overloaded(Cell cell) {
  cell.overloaded = true;
  cell.timeline.clear();
  forget_estimates(cell, [](std::size_t) { return true; });
  return cell;
}

Results made_results(std::vector<Cell> cells, std::vector<std::string> axes) {
  Results results{.name = "made", .scenario = Setting::map(), .axes = std::move(axes)};
  results.scenario.put("seed", Setting::of("1"));
  for (const Cell& cell : cells) {
    if (std::ranges::count(results.policies, cell.policy) == 0) {
      results.policies.push_back(cell.policy);
    }
  }
  results.baseline = results.policies.front();
  results.cells = std::move(cells);
  return results;
}

Incident made_short_read() {
  using std::chrono::minutes;
  return {.outcome = Outcome::short_read,
          .cause = Cause::stale_length,
          .table = "orders",
          .group = "orders",
          .format = "csv",
          .fetched_at = minutes(10),
          .written_at = minutes(25),
          .from_cache = true,
          .arrived_at = minutes(70),
          .planned_at = minutes(70),
          .read_at = minutes(72),
          .listed_size = Bytes{4'100'027},
          .opened_size = Bytes{5'800'042},
          .rows_expected = 56'311,
          .rows_returned = 39'807,
          .query_rows_lost = 16'504};
}

std::vector<std::string> lines_in(std::string_view text) {
  return absl::StrSplit(std::string(text), '\n', absl::SkipEmpty());
}

}  // namespace lakesim
