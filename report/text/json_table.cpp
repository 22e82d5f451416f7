#include "report/text/json_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv.h"
#include "io/files.h"
#include "io/input.h"
#include "report/run/result_csv.h"

namespace lakesim {
namespace {

constexpr auto kNameColumns = std::to_array<std::string_view>(
    {"policy", "baseline", "tables", "table", "class", "stream", "partition", "key"});

bool is_unknown_cell(const std::string& cell) {
  return cell.empty() || cell == "nan" || cell == "-nan" || cell == "inf" || cell == "-inf";
}

std::vector<Json> text_column(const std::vector<std::string>& cells) {
  std::vector<Json> values;
  values.reserve(cells.size());
  for (const std::string& cell : cells) {
    values.push_back(cell.empty() ? Json() : Json(cell));
  }
  return values;
}

std::vector<Json> typed_column(const std::vector<std::string>& cells) {
  std::vector<Json> values;
  values.reserve(cells.size());
  for (const std::string& cell : cells) {
    if (is_unknown_cell(cell)) {
      values.emplace_back();
      continue;
    }
    values.push_back(Json::parse(cell, nullptr, /*allow_exceptions=*/false));
    if (!values.back().is_number() && !values.back().is_boolean()) {
      return text_column(cells);
    }
  }
  return values;
}

std::string csv_cell_of(const Json& value) {
  if (value.is_string()) {
    return spreadsheet_text(value.get<std::string>());
  }
  if (value.is_number_float()) {
    return std::isfinite(value.get<double>()) ? csv_number(value.get<double>()) : "";
  }
  return value.is_null() ? "" : value.dump();
}

}  // namespace

Json read_json_table(const std::filesystem::path& path) {
  Input input(path, Input::Content::bytes);
  CsvReader reader(input);
  std::vector<std::string> names;
  if (reader.next()) {
    for (const std::string_view name : reader.fields()) {
      names.emplace_back(from_spreadsheet_text(name));
    }
  }
  std::vector<std::vector<std::string>> columns(names.size());
  Json rows = Json::array();
  while (reader.next()) {
    rows.push_back(Json::object());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].emplace_back(i < reader.fields().size() ? from_spreadsheet_text(reader.fields()[i])
                                                         : "");
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool holds_names = std::ranges::find(kNameColumns, names[i]) != kNameColumns.end();
    std::vector<Json> values = holds_names ? text_column(columns[i]) : typed_column(columns[i]);
    for (std::size_t row = 0; row < values.size(); ++row) {
      rows[row][names[i]] = std::move(values[row]);
    }
  }
  return rows;
}

void write_json_table(const std::filesystem::path& path, const Json& rows) {
  if (rows.empty()) {
    return;
  }
  std::vector<std::string> cells;
  for (const auto& member : rows.front().items()) {
    cells.push_back(spreadsheet_text(member.key()));
  }
  std::string csv = csv_record(cells);
  for (const Json& row : rows) {
    cells.clear();
    for (const Json& value : row) {
      cells.push_back(csv_cell_of(value));
    }
    csv += csv_record(cells);
  }
  write_file(path, csv);
}

}  // namespace lakesim
