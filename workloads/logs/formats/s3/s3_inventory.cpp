#include "workloads/logs/formats/s3/s3_inventory.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "base/text.h"
#include "io/cells.h"
#include "io/csv.h"
#include "io/json_input.h"
#include "io/url_text.h"
#include "workloads/logs/reconcile/object_paths.h"
#include "workloads/logs/sql/partition_values.h"
#include "workloads/logs/store/event_store.h"

namespace lakesim {
namespace {

// Where the manifest's `fileSchema` puts the columns. Only the key is in every report.
struct InventoryColumns {
  explicit InventoryColumns(std::string_view schema) {
    for (const auto part : absl::StrSplit(std::string(schema), ',')) {
      const std::string name = folded_name({part.data(), part.size()});
      key = name == "key" ? count : key;
      size = name == "size" ? count : size;
      is_latest = name == "islatest" ? count : is_latest;
      is_delete_marker = name == "isdeletemarker" ? count : is_delete_marker;
      ++count;
    }
    if (!key) {
      throw InputError("its fileSchema has no column Key");
    }
  }

  std::size_t count = 0;
  std::optional<std::size_t> key;
  std::optional<std::size_t> size;
  std::optional<std::size_t> is_latest;
  std::optional<std::size_t> is_delete_marker;
};

// Hive's files often have no ending, and then the format is unknown.
std::optional<FileFormat> format_by_ending(std::string_view key) {
  using enum FileFormat;
  static constexpr std::array<std::pair<std::string_view, FileFormat>, 8> kEndings{
      {{".parquet", parquet},
       {".orc", orc},
       {".csv", csv},
       {".tsv", csv},
       {".csv.gz", csv_gzip},
       {".tsv.gz", csv_gzip},
       {".json", json},
       {".jsonl", json}}};
  const auto found = std::ranges::find_if(
      kEndings, [&](const auto& ending) { return key.ends_with(ending.first); });
  return found == kEndings.end() ? std::nullopt : std::optional(found->second);
}

class InventoryTables {
 public:
  void add(std::string_view key, std::optional<Bytes> size) {
    const ObjectPlace place = place_of_object(key);
    if (place.role == ObjectRole::hidden) {
      return;
    }
    Table& table = tables_[place.table];
    table.table_format = std::max(table.table_format, place.table_format);
    if (place.role != ObjectRole::data_file) {
      return;
    }
    table.names_database |= place.names_database;
    const std::string_view location = key.substr(0, place.location_length);
    if (table.files == 0) {
      table.location = location;
    }
    table.has_several_locations |= table.location != location;
    ++table.files;
    table.bytes += static_cast<double>(size.value_or(Bytes{}).count);
    table.sized_files += size ? 1 : 0;
    if (const auto format = format_by_ending(key)) {
      ++table.files_by_format[*format];
    }
    if (!place.partition.empty() && table.partitions.insert(hash_of_id(place.partition)).second) {
      const std::string columns =
          fmt::to_string(fmt::join(columns_of_partition(place.partition), "/"));
      if (columns.size() > table.partition_columns.size()) {
        table.partition_columns = absl::AsciiStrToLower(columns);
      }
    }
  }

  std::vector<CatalogRow> rows() const {
    std::vector<CatalogRow> rows;
    for (const auto& [name, table] : tables_) {
      // The paths do not say which is the table and which a copy, so its shape stays unknown.
      if (table.files > 0 && !table.has_several_locations) {
        rows.push_back(row_of(name, table));
      }
    }
    std::ranges::sort(rows, {}, &CatalogRow::table);
    return rows;
  }

 private:
  struct Table {
    absl::flat_hash_set<std::uint64_t> partitions;  // Hashes of their names.
    std::string partition_columns;
    std::int64_t files = 0;
    std::int64_t sized_files = 0;
    double bytes = 0;
    EnumArray<FileFormat, std::int64_t> files_by_format{};
    std::optional<TableFormat> table_format;
    std::string location;  // Its folder.
    bool has_several_locations = false;
    bool names_database = false;
  };

  CatalogRow row_of(const std::string& name, const Table& table) const {
    CatalogRow row{.table = name,
                   .partitions = std::ssize(table.partitions),
                   .table_format = table.table_format};
    // Hive keeps the tables of its database `default` directly in the warehouse's folder.
    if (constexpr std::string_view kWarehouse = "warehouse.";
        !table.names_database && name.starts_with(kWarehouse)) {
      const std::string in_default = "default." + name.substr(kWarehouse.size());
      row.table = tables_.contains(in_default) ? name : in_default;
    }
    row.files_per_partition = std::llround(static_cast<double>(table.files) /
                                           std::max(1.0, static_cast<double>(*row.partitions)));
    if (*row.partitions > kMostPartitions || *row.files_per_partition > kMostFiles) {
      throw InputError(fmt::format(
          "the table {} has more partitions than the limit of {}, or more files in each than {}",
          quote(name), with_commas(kMostPartitions), with_commas(kMostFiles)));
    }
    if (table.bytes > 0) {
      row.file_size =
          Bytes{std::max(1LL, std::llround(table.bytes / static_cast<double>(table.sized_files)))};
    }
    for (const FileFormat format : all_of<FileFormat>()) {
      row.format = 2 * table.files_by_format[format] > table.files ? format : row.format;
    }
    // Iceberg's folders are named after transforms, such as `ts_day`, which no query mentions.
    if (table.table_format != TableFormat::iceberg) {
      row.partition_columns = table.partition_columns;
    }
    return row;
  }

  absl::flat_hash_map<std::string, Table> tables_;
};

bool inventory_flag(std::string_view cell) {
  const auto is = [&](std::string_view word) {
    return std::ranges::equal(cell, word, {}, absl::ascii_tolower);
  };
  if (!is("true") && !is("false")) {
    throw InputError(quote(cell) + " is neither true nor false");
  }
  return is("true");
}

void read_inventory_csv(const std::filesystem::path& path, const InventoryColumns& columns,
                        InventoryTables& tables) {
  Input input(path);
  // A spreadsheet may have changed the separator. The bucket's name, which is first, holds none.
  const std::string_view opening = input.peek(256);
  const std::size_t separator =
      opening.find_first_of(",;\t", opening.starts_with('"') ? opening.find('"', 1) : 0);
  if (separator == std::string_view::npos) {
    throw InputError(input.location(), "holds no row of an inventory; download it again");
  }
  CsvReader reader(input, opening[separator]);
  std::string key;
  at_location(reader.location(), "", [&] {
    while (reader.next()) {
      auto cells = reader.fields();
      while (cells.size() > columns.count && cells.back().empty()) {
        cells = cells.first(cells.size() - 1);
      }
      if (cells.size() != columns.count) {
        throw InputError(fmt::format("the row has {}, but the manifest's fileSchema has {}",
                                     counted(std::ssize(cells), "field"), columns.count));
      }
      // An object from before versioning was switched on may have these two cells empty.
      const auto flag = [&](std::optional<std::size_t> column, bool usual) {
        return column && !cells[*column].empty() ? inventory_flag(cells[*column]) : usual;
      };
      if (!flag(columns.is_latest, true) || flag(columns.is_delete_marker, false)) {
        continue;
      }
      key = cells[*columns.key];
      url_decode(key, UrlPart::query);
      const bool has_size = columns.size && !cells[*columns.size].empty();
      tables.add(key, has_size
                          ? std::optional(size_in_cell(cells[*columns.size], DecimalMark::unknown))
                          : std::nullopt);
    }
  });
}

// S3 keeps the files of all of a configuration's reports in `data`, beside the manifests' folders.
// People also put them beside the manifest, and unpack them.
std::filesystem::path find_inventory_csv(std::string_view key,
                                         const std::filesystem::path& folder) {
  const std::filesystem::path name = std::filesystem::path(key).filename();
  for (const char* place : {"", "data", "../data", "files"}) {
    for (const std::filesystem::path& file :
         {name, name.extension() == ".gz" ? name.stem() : name}) {
      std::filesystem::path path = folder / place / file;
      if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
        return path;
      }
    }
  }
  throw InputError(fmt::format(
      "its file {} is missing; download it to the manifest's folder, or to data/ in or beside that",
      quote(name.string())));
}

}  // namespace

bool is_inventory_manifest(Input& input) {
  const std::string_view opening = without_blanks(input.peek(4096));
  return opening.starts_with('{') && opening.find("\"fileSchema\"") != std::string_view::npos;
}

// Every cell is quoted. The first is the bucket, and a later one is nearly always a size or a time.
bool is_inventory_csv(Input& input) {
  const std::string_view line = without_blanks(first_line_of(input.peek(4096)));
  return line.starts_with('"') && line.ends_with('"') &&
         line.find(".000Z\"") != std::string_view::npos &&
         line.find("\",\"") < line.find_first_of(":/");
}

std::vector<CatalogRow> read_inventory(Input& manifest, const std::filesystem::path& folder) {
  return at_location(SourceLocation{manifest.location().file}, "", [&] {
    JsonParser top;
    const auto members = top.parse(manifest.peek(kLongestRecord));
    const std::string_view format = json_member(members, "fileFormat");
    if (folded_name(format) != "csv") {
      throw InputError(fmt::format(
          "is the manifest of an inventory in the format {}, and only CSV is read. Set the "
          "inventory's output format to CSV, or sum its tables up with Athena, as docs/logs.md "
          "shows",
          quote(format)));
    }
    const InventoryColumns columns(json_member(members, "fileSchema"));

    // All the files are looked for first, so that a missing one is reported at once.
    std::vector<std::filesystem::path> files;
    JsonParser list;
    JsonParser entry;
    for (const JsonPart& file : list.parse(json_member(members, "files"))) {
      files.push_back(find_inventory_csv(json_member(entry.parse(file.text), "key"), folder));
    }
    InventoryTables tables;
    for (const std::filesystem::path& file : files) {
      read_inventory_csv(file, columns, tables);
    }
    std::vector<CatalogRow> rows = tables.rows();
    if (rows.empty()) {
      throw InputError("its inventory lists no data file of any table");
    }
    return rows;
  });
}

}  // namespace lakesim
