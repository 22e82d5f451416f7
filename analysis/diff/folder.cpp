#include "analysis/diff/folder.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "experiment/scenario/paths.h"
#include "experiment/statistics/metrics.h"
#include "io/csv.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

// None for a label, or for a column that only another version has.
std::optional<Column> metric_column(std::string_view heading) {
  try {
    return column_named(heading);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void require_one_field_each(std::span<const std::string_view> fields,
                            std::span<const std::string> headings) {
  if (fields.size() != headings.size()) {
    throw InputError(fmt::format("has {}, but the header has {}",
                                 counted(std::ssize(fields), "field"), headings.size()));
  }
}

class SheetLayout {
 public:
  // `name_heading` is that of the tier, group or stream. Labels come before the status and the
  // metrics.
  SheetLayout(std::span<const std::string_view> headings, std::string_view name_heading)
      : headings_(headings.begin(), headings.end()), name_heading_(name_heading) {
    for (const std::string& heading : headings_) {
      const bool ends_labels = columns_.emplace_back(metric_column(heading)) || heading == "status";
      labels_ += labels_ + 1 == columns_.size() && !ends_labels ? 1 : 0;
    }
    if (std::ranges::count(std::span(headings_).first(labels_), "policy") == 0) {
      throw InputError("is not a file of results: its header does not begin with policy");
    }
  }

  std::vector<bool> metrics_present() const {
    std::vector<bool> present(metrics().size());
    for (const std::optional<Column>& column : columns_) {
      if (column && column->part == Column::Part::value) {
        present[column->metric] = true;
      }
    }
    return present;
  }

  StoredRow row_of(std::span<const std::string_view> fields) const {
    require_one_field_each(fields, headings_);
    StoredRow row{.values = {.estimates = std::vector<Estimate>(metrics().size())}};
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (i < labels_) {
        take_label(row, std::string(from_spreadsheet_text(headings_[i])),
                   std::string(from_spreadsheet_text(fields[i])));
      } else if (headings_[i] == "status") {
        row.overloaded = fields[i] != "ok";
      } else if (columns_[i] && !fields[i].empty()) {
        take_number(row.values.estimates[columns_[i]->metric], columns_[i]->part,
                    at_location({}, headings_[i], [&] { return parse<double>(fields[i]); }));
      }
    }
    return row;
  }

 private:
  void take_label(StoredRow& row, const std::string& heading, const std::string& label) const {
    row.title += row.title.empty() ? "" : ", ";
    if (heading == name_heading_) {
      row.values.name = label;
      row.title += heading + " " + label;
    } else {
      row.cell[heading] = label;
      row.title += heading == "policy" ? label : heading + "=" + label;
    }
  }

  static void take_number(Estimate& estimate, Column::Part part, double number) {
    if (part == Column::Part::value) {
      estimate.value = number;
      return;
    }
    estimate.interval = estimate.interval.value_or(Interval{number, number});
    (part == Column::Part::low ? estimate.interval->low : estimate.interval->high) = number;
  }

  std::vector<std::string> headings_;
  std::string_view name_heading_;
  std::vector<std::optional<Column>> columns_;
  std::size_t labels_ = 0;
};

StoredSheet read_sheet(const std::filesystem::path& path, unsigned bit,
                       std::string_view name_heading) {
  StoredSheet sheet{path.filename().string(), bit, std::vector<bool>(metrics().size())};
  if (!std::filesystem::exists(path)) {
    return sheet;
  }
  Input input(path);
  CsvReader csv(input);
  if (!csv.next()) {
    throw InputError(SourceLocation{printable(path.string())}, "is empty");
  }
  const auto layout =
      at_location(csv.location(), "", [&] { return SheetLayout(csv.fields(), name_heading); });
  sheet.has_metric = layout.metrics_present();
  while (csv.next()) {
    sheet.rows.push_back(
        at_location(csv.location(), "", [&] { return layout.row_of(csv.fields()); }));
  }
  return sheet;
}

// By cell, row (as for_each_paired_row names it) and metric.
using PartsByValue =
    std::map<std::tuple<StoredRow::Labels, std::string, std::string>, std::vector<float>>;

PartsByValue read_pairs(const std::filesystem::path& path) {
  constexpr std::size_t kLastColumns = 3;  // They are row, metric and parts.
  Input input(path);
  CsvReader csv(input);
  if (!csv.next() || csv.fields().size() <= kLastColumns || csv.fields().back() != "parts") {
    throw InputError(SourceLocation{printable(path.string())},
                     "is not as lakesim writes it: its header does not end with parts");
  }
  const std::vector<std::string> headings(csv.fields().begin(), csv.fields().end());
  const std::size_t labels = headings.size() - kLastColumns;
  PartsByValue found;
  while (csv.next()) {
    const std::span<const std::string_view> fields = csv.fields();
    at_location(csv.location(), "", [&] { require_one_field_each(fields, headings); });
    StoredRow::Labels cell;
    for (std::size_t i = 0; i < labels; ++i) {
      cell.emplace(from_spreadsheet_text(headings[i]), from_spreadsheet_text(fields[i]));
    }
    std::vector<float> parts;
    const std::string numbers(fields.back());
    for (const auto number : absl::StrSplit(numbers, ' ')) {
      parts.push_back(static_cast<float>(at_location(
          csv.location(), "parts", [&] { return parse<double>(std::string(number)); })));
    }
    found[{cell, std::string(from_spreadsheet_text(fields[labels])),
           std::string(fields[labels + 1])}] = std::move(parts);
  }
  return found;
}

void attach_parts(StoredResults& stored, const PartsByValue& found) {
  for (StoredSheet& sheet : stored.sheets) {
    for (StoredRow& row : sheet.rows) {
      const std::string name =
          std::string(sheet.file == "streams.csv" ? kStreamMark : "") + row.values.name;
      for (std::size_t metric = 0; metric < metrics().size(); ++metric) {
        Estimate& estimate = row.values.estimates[metric];
        if (!estimate.value || !is_paired(metric, sheet.bit)) {
          continue;
        }
        const Formula& formula = formulas()[metric];
        const auto parts = found.find({row.cell, name, std::string(metrics()[metric].name)});
        if (parts != found.end()) {
          estimate.parts = parts->second;
        } else if (estimate.value == (formula.counts_the_others ? 1 : 0)) {
          estimate.parts.resize(formula.risk ? kIncidentBuckets
                                             : Period::kBins / Period::kBinsPerBlock);
        }
      }
    }
  }
  stored.has_pairs = true;
}

}  // namespace

StoredResults read_result_folder(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "summary.csv")) {
    throw InputError(SourceLocation{printable(folder.string())},
                     std::filesystem::is_directory(folder)
                         ? "has no summary.csv, so it is not a folder of results"
                         : "is not a folder; give the one that lakesim run wrote");
  }
  const std::filesystem::path scenario = folder / "scenario.yaml";
  StoredResults stored{{read_sheet(folder / "summary.csv", Metric::kSummary, ""),
                        read_sheet(folder / "tiers.csv", Metric::kTiers, "tier"),
                        read_sheet(folder / "tables.csv", Metric::kTables, "tables"),
                        read_sheet(folder / "streams.csv", Metric::kTables, "stream")},
                       std::filesystem::exists(scenario) ? read_yaml(scenario) : Setting()};
  resolve_paths(stored.scenario, folder);
  if (std::filesystem::exists(folder / "pairs.csv")) {
    attach_parts(stored, read_pairs(folder / "pairs.csv"));
  }
  return stored;
}

void take_pairs(StoredResults& stored, const Results& run) {
  PartsByValue found;
  for (const Cell& cell : run.cells) {
    StoredRow::Labels labels{{"policy", cell.policy}};
    for (std::size_t axis = 0; axis < run.axes.size(); ++axis) {
      labels[run.axes[axis]] = cell.point[axis];
    }
    for_each_paired_row(cell, [&](const std::string& name, const Row& row) {
      for (std::size_t metric = 0; metric < row.estimates.size(); ++metric) {
        if (const std::vector<float>& parts = row.estimates[metric].parts; !parts.empty()) {
          found[{labels, name, std::string(metrics()[metric].name)}] = parts;
        }
      }
    });
  }
  attach_parts(stored, found);
}

}  // namespace lakesim
