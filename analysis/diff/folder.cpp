#include "analysis/diff/folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"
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

class SheetLayout {
 public:
  // `name_heading` is that of the tier or group. Labels come before the status and the metrics.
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
    if (fields.size() != headings_.size()) {
      throw InputError(fmt::format("has {}, but the header has {}",
                                   counted(std::ssize(fields), "field"), headings_.size()));
    }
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

StoredSheet read_sheet(const std::filesystem::path& path, std::string_view name_heading) {
  StoredSheet sheet{path.filename().string(), std::vector<bool>(metrics().size())};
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

}  // namespace

StoredResults read_result_folder(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "summary.csv")) {
    throw InputError(SourceLocation{printable(folder.string())},
                     std::filesystem::is_directory(folder)
                         ? "has no summary.csv, so it is not a folder of results"
                         : "is not a folder; give the one that lakesim run wrote");
  }
  const std::filesystem::path scenario = folder / "scenario.yaml";
  return {{read_sheet(folder / "summary.csv", ""), read_sheet(folder / "tiers.csv", "tier"),
           read_sheet(folder / "tables.csv", "tables")},
          std::filesystem::exists(scenario) ? read_yaml(scenario) : Setting()};
}

}  // namespace lakesim
