#include "report/run/result_csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <ostream>
#include <span>
#include <vector>

#include "io/csv.h"
#include "io/files.h"

namespace lakesim {
namespace {

using CsvFields = std::vector<std::string>;

std::string optional_number(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? csv_number(*value) : "";
}

// The fields that every record begins with.
CsvFields leading_fields(std::string_view policy, std::span<const std::string> point) {
  CsvFields fields{spreadsheet_text(policy)};
  for (const std::string& value : point) {
    fields.push_back(spreadsheet_text(value));
  }
  return fields;
}

void append_estimates(CsvFields& fields, const Row& row, unsigned file) {
  for (std::size_t i = 0; i < metrics().size(); ++i) {
    if ((metrics()[i].files & file) == 0) {
      continue;
    }
    const Estimate& estimate = row.estimates[i];
    fields.push_back(optional_number(estimate.value));
    if (metrics()[i].has_interval) {
      fields.push_back(estimate.interval ? optional_number(estimate.interval->low) : "");
      fields.push_back(estimate.interval ? optional_number(estimate.interval->high) : "");
    }
  }
}

// `name_column` is empty for the summary, whose rows have no name.
void write_estimates(std::ostream& csv, const Results& results, unsigned file,
                     const std::string& name_column,
                     const std::function<std::span<const Row>(const Cell&)>& rows_of) {
  CsvFields header = leading_fields("policy", results.axes);
  if (!name_column.empty()) {
    header.push_back(name_column);
  }
  header.emplace_back("status");
  for (const Metric& metric : metrics()) {
    if ((metric.files & file) != 0) {
      header.emplace_back(metric.name);
      if (metric.has_interval) {
        header.push_back(fmt::format("{}_low", metric.name));
        header.push_back(fmt::format("{}_high", metric.name));
      }
    }
  }
  csv << csv_record(header);
  for (const Cell& cell : results.cells) {
    for (const Row& row : rows_of(cell)) {
      CsvFields fields = leading_fields(cell.policy, cell.point);
      if (!name_column.empty()) {
        fields.push_back(spreadsheet_text(row.name));
      }
      fields.emplace_back(cell.overloaded ? "overloaded" : "ok");
      append_estimates(fields, row, file);
      csv << csv_record(fields);
    }
  }
}

void write_timeline(std::ostream& csv, const Results& results) {
  CsvFields header = leading_fields("policy", results.axes);
  const bool timed = results.cells.front().knows.times;
  header.emplace_back(timed ? "start_s" : "start_request");
  header.emplace_back(timed ? "end_s" : "end_request");
  for (const Metric& metric : metrics()) {
    if ((metric.files & Metric::kTimeline) != 0) {
      header.emplace_back(metric.name);
    }
  }
  csv << csv_record(header);
  for (const Cell& cell : results.cells) {
    for (int bin = 0; bin < Period::kBins && !cell.timeline.empty(); ++bin) {
      CsvFields fields = leading_fields(cell.policy, cell.point);
      fields.push_back(csv_number(to_seconds(cell.period.edge(bin))));
      fields.push_back(csv_number(to_seconds(cell.period.edge(bin + 1))));
      std::ranges::transform(cell.timeline_of(bin), std::back_inserter(fields), optional_number);
      csv << csv_record(fields);
    }
  }
}

void write_differences(std::ostream& csv, const Results& results) {
  CsvFields header = leading_fields("policy", results.axes);
  header.insert(header.end(),
                {"baseline", "metric", "difference", "difference_low", "difference_high", "clear"});
  csv << csv_record(header);
  for (const Cell& cell : results.cells) {
    for (const Difference& difference : cell.differences) {
      CsvFields fields = leading_fields(cell.policy, cell.point);
      fields.insert(fields.end(),
                    {spreadsheet_text(results.baseline), difference.metric,
                     optional_number(difference.value), optional_number(difference.interval.low),
                     optional_number(difference.interval.high), spell(difference.is_clear())});
      csv << csv_record(fields);
    }
  }
}

// A metric whose parts are all zero has no record in pairs.csv.
bool has_pairs(const Estimate& estimate) {
  return std::ranges::any_of(estimate.parts, [](float part) { return part != 0; });
}

bool cell_has_pairs(const Cell& cell) {
  bool found = false;
  for_each_paired_row(cell, [&](const std::string& /*name*/, const Row& row) {
    found = found || std::ranges::any_of(row.estimates, has_pairs);
  });
  return found;
}

void write_pairs(std::ostream& csv, const Results& results) {
  CsvFields header = leading_fields("policy", results.axes);
  header.insert(header.end(), {"row", "metric", "parts"});
  csv << csv_record(header);
  for (const Cell& cell : results.cells) {
    for_each_paired_row(cell, [&](const std::string& name, const Row& row) {
      for (std::size_t i = 0; i < row.estimates.size(); ++i) {
        if (has_pairs(row.estimates[i])) {
          CsvFields fields = leading_fields(cell.policy, cell.point);
          fields.insert(fields.end(), {spreadsheet_text(name), std::string(metrics()[i].name),
                                       fmt::format("{}", fmt::join(row.estimates[i].parts, " "))});
          csv << csv_record(fields);
        }
      }
    });
  }
}

}  // namespace

std::string csv_number(double value) {
  return value == std::floor(value) && std::abs(value) < 9e18
             ? fmt::to_string(static_cast<std::int64_t>(value))
             : fmt::format("{:.12g}", value);
}

void write_result_csv(const Results& results, const std::filesystem::path& folder) {
  const auto write = [&](std::string_view name, auto write_content, const auto&... arguments) {
    write_file(folder / name,
               [&](std::ostream& csv) { write_content(csv, results, arguments...); });
  };
  write("summary.csv", write_estimates, Metric::kSummary, "",
        [](const Cell& cell) { return std::span(&cell.summary, 1); });
  write("tiers.csv", write_estimates, Metric::kTiers, "tier", &Cell::tiers);
  write("tables.csv", write_estimates, Metric::kTables, "tables", &Cell::tables);
  if (!results.cells.front().streams.empty()) {
    write("streams.csv", write_estimates, Metric::kTables, "stream", &Cell::streams);
  }
  if (std::ranges::any_of(results.cells, [](const Cell& cell) { return !cell.timeline.empty(); })) {
    write("timeline.csv", write_timeline);
  }
  if (std::ranges::any_of(results.cells,
                          [](const Cell& cell) { return !cell.differences.empty(); })) {
    write("differences.csv", write_differences);
  }
  if (std::ranges::any_of(results.cells, cell_has_pairs)) {
    write("pairs.csv", write_pairs);
  }
}

}  // namespace lakesim
