// The catalog file: what logs do not say about their tables.
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.h"
#include "io/rows.h"
#include "workloads/logs/formats/s3/s3_inventory.h"
#include "workloads/trace.h"

namespace lakesim {
namespace {

// Takes a format's own name, or the class that the metastore records for it.
FileFormat format_in_catalog(std::string_view cell) {
  const std::string lower = absl::AsciiStrToLower(std::string(cell));
  if (lower.find('.') != std::string::npos || lower == "text" || lower == "textfile") {
    for (const auto& [part, format] :
         {std::pair("parquet", FileFormat::parquet), std::pair("orc", FileFormat::orc),
          std::pair("json", FileFormat::json), std::pair("text", FileFormat::csv)}) {
      if (lower.find(part) != std::string::npos) {
        return format;
      }
    }
  }
  return read_setting<FileFormat>(Setting::of(std::string(cell)));
}

CatalogRow catalog_row(const Rows& row) {
  enum Column : std::uint8_t {
    kTable,
    kPartitions,
    kFiles,
    kFormat,
    kSize,
    kColumns,
    kTableFormat
  };
  const auto given = [&](Column column) { return !is_null_cell(row[column]); };
  const auto count = [&](Column column, std::string_view name, std::int64_t most) {
    const std::int64_t value = count_in_cell(row[column]);
    if (value > most) {
      throw InputError(fmt::format("{} is above the limit of {}", name, with_commas(most)));
    }
    return value;
  };
  if (row[kTable].empty()) {
    throw InputError("the table is missing");
  }
  CatalogRow result{.table = std::string(row[kTable])};
  if (given(kPartitions)) {
    result.partitions = count(kPartitions, "partitions", kMostPartitions);
  }
  // The metastore has 0 files and 0 bytes for a table that was never analysed.
  if (given(kFiles) && count(kFiles, "files", kMostFiles) > 0) {
    result.files_per_partition = count(kFiles, "files", kMostFiles);
  }
  if (given(kFormat)) {
    result.format = format_in_catalog(row[kFormat]);
  }
  if (given(kSize) && size_in_cell(row[kSize], row.decimal_mark()) > Bytes{}) {
    result.file_size = size_in_cell(row[kSize], row.decimal_mark());
  }
  if (given(kTableFormat)) {
    result.table_format = read_setting<TableFormat>(Setting::of(std::string(row[kTableFormat])));
  }
  if (given(kColumns)) {
    const std::vector<std::string> names =
        absl::StrSplit(absl::AsciiStrToLower(std::string(row[kColumns])),
                       absl::ByAnyChar("/,;| []'\"`"), absl::SkipEmpty());
    result.partition_columns = absl::StrJoin(names, "/");
  }
  return result;
}

}  // namespace

std::vector<CatalogRow> read_catalog_file(const std::filesystem::path& path) {
  const std::vector<WantedColumn> columns{
      {{"table", "table_name", "name"}, true},
      {{"partitions", "num_partitions", "partition_count"}},
      {{"files_per_partition", "files", "num_files", "file_count"}},
      {{"format", "file_format"}},
      {{"file_size", "size"}},
      {{"partition_columns", "partition_keys", "partitioned_by"}},
      {{"table_format"}}};
  std::error_code ignored;
  const bool is_report_folder = std::filesystem::exists(path / "manifest.json", ignored);
  const std::filesystem::path file = is_report_folder ? path / "manifest.json" : path;
  Input input(file);
  if (is_inventory_manifest(input)) {
    return read_inventory(input, file.parent_path());
  }
  if (input.peek(4).starts_with("PAR1") ||
      (input.peek(4).starts_with("ORC") && file.extension() == ".orc")) {
    throw InputError(
        input.location(),
        "is a Parquet or ORC file, and a catalog must be CSV. For an S3 Inventory, set "
        "its output format to CSV, and give its manifest.json");
  }
  if (is_inventory_csv(input)) {
    throw InputError(input.location(),
                     "is one file of an S3 Inventory; give the inventory's manifest.json, which "
                     "names all of its files and their columns");
  }
  const auto rows = open_rows(input, columns);
  std::vector<CatalogRow> catalog;
  absl::flat_hash_set<std::string> names;
  while (rows->next()) {
    catalog.push_back(at_location(rows->location(), "", [&] { return catalog_row(*rows); }));
    if (!names.insert(catalog.back().table).second) {
      throw InputError(rows->location(),
                       fmt::format("the table {} is listed twice", quote(catalog.back().table)));
    }
  }
  if (!rows->has(1) && !rows->has(2) && !rows->has(3) && !rows->has(4) && !rows->has(5) &&
      !rows->has(6)) {
    throw InputError(SourceLocation{input.location().file},
                     "has none of the columns partitions, partition_columns, files, format, size "
                     "and table_format");
  }
  return catalog;
}

}  // namespace lakesim
