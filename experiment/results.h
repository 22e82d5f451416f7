// The answer to a scenario, as numbers with intervals. Everything that is shown comes from here.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/setting.h"
#include "base/histogram.h"
#include "base/metric.h"
#include "sim/measuring/run_result.h"
#include "workloads/trace.h"

namespace lakesim {

// Every metric, in the order of the columns.
std::span<const Metric> metrics();

// Its position in metrics(). Throws InputError, with the nearest name, if there is none.
std::size_t metric_index(std::string_view name);

struct Interval {
  double low = 0;
  double high = 0;
};

struct Estimate {
  std::optional<double> value;       // None if it does not apply or is unknown.
  std::optional<Interval> interval;  // 95%.

  // For a rate of wrong answers: how many independent incidents it rests on.
  std::optional<double> incidents;

  // Each replication's or block's part in the estimate's error. They sum to zero. Policies of one
  // sweep point meet the same events, so these can be paired.
  std::vector<double> residuals;

  // What `diff` compares in pairs between runs on one seed: the wrong answers by incident (see
  // Scope::by_incident) or, for other metrics, the value in each block of time. Often empty.
  std::vector<float> parts;

  static constexpr double kEnoughIncidents = 15;
  bool has_too_few_incidents() const { return incidents && *incidents < kEnoughIncidents; }
};

// One line of a CSV file.
struct Row {
  std::string name;                 // The tier, table group or stream; empty in the summary.
  std::vector<Estimate> estimates;  // One for each of metrics().

  const Estimate& operator[](std::string_view metric) const {
    return estimates[metric_index(metric)];
  }
  Estimate& operator[](std::string_view metric) { return estimates[metric_index(metric)]; }

  // The value of a column: a metric's name, or that with `_low` or `_high`. Throws InputError.
  std::optional<double> column(std::string_view column) const;
};

// Where table groups and streams are named in one place, this marks a stream: `stream:etl`.
inline constexpr std::string_view kStreamMark = "stream:";

// How a policy's metric differs from the baseline's, on the same queries and writes.
struct Difference {
  std::string metric;
  double value = 0;  // The policy's less the baseline's.
  Interval interval;

  bool is_clear() const { return interval.low > 0 || interval.high < 0; }
};

struct CellSetup;

// One policy at one sweep point, over all its replications.
struct Cell {
  std::string policy;
  std::vector<std::string> point;  // The value on each of Results::axes, as typed.
  bool overloaded = false;         // Then every estimate is empty.
  int replications = 0;
  Knowledge knows;
  Period period;
  std::shared_ptr<const CellSetup> setup;  // See cell_setup.h. Null unless a lake was simulated.

  Row summary;
  std::vector<Row> tiers;    // The lake's, or `keys`.
  std::vector<Row> tables;   // One for each table group.
  std::vector<Row> streams;  // One for each stream, with the columns of `tables`.

  // For each of Period::kBins, the value of each metric that has Metric::kTimeline, in order.
  // A value that is unknown is NaN. It is one flat array, since a sweep has thousands of cells.
  std::vector<double> timeline;

  // Requires that the timeline is not empty.
  std::span<const double> timeline_of(int bin) const {
    const std::size_t columns = timeline.size() / Period::kBins;
    return std::span(timeline).subspan(bin * columns, columns);
  }

  Histogram staleness;  // Of the stale look-ups.
  std::vector<Incident> incidents;

  // Empty for the baseline itself.
  std::vector<Difference> differences;

  // What theory predicts, where its assumptions hold: the summary, then each tier. May be empty.
  std::optional<Row> predicted_summary;
  std::vector<Row> predicted_tiers;
};

// Calls `visit` with the name and values of each row that pairs.csv holds. A lone table group or
// stream is left out, because it repeats the summary.
template <class Visit>
void for_each_paired_row(const Cell& cell, Visit visit) {
  visit("", cell.summary);
  for (const std::vector<Row>* rows : {&cell.tables, &cell.streams}) {
    for (std::size_t i = 0; i < rows->size() && rows->size() > 1; ++i) {
      visit(std::string(rows == &cell.streams ? kStreamMark : "") + (*rows)[i].name, (*rows)[i]);
    }
  }
}

struct Verdict {
  bool met = false;
  std::string text;  // A whole line: where it was stated, what was expected and what was found.
};

struct Results {
  std::string name;  // Of the scenario or log.
  Setting scenario;  // Fully resolved: running it gives the same results.

  std::vector<std::string> axes;      // The swept paths.
  std::vector<std::string> policies;  // In the scenario's order.
  std::string baseline;               // The policy that differences are taken from.
  std::vector<Cell> cells;            // By sweep point, the last axis fastest; then by policy.

  std::vector<Verdict> verdicts;      // Of the scenario's `expect`.
  std::vector<std::string> warnings;  // Sentences on what may make the numbers mislead.
  std::vector<std::string> notes;     // Sentences on how the numbers were made.

  std::vector<LogAccount> accounts;    // Of each log.
  std::vector<std::string> log_notes;  // On the period, and on how the logs were reconciled.
  std::optional<PerTier<LoggedLookups>> logged_lookups;
  LoggedTimes logged_times;
};

}  // namespace lakesim
