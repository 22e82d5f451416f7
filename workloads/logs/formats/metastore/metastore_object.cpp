#include "workloads/logs/formats/metastore/metastore_object.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "io/cells.h"

namespace lakesim {
namespace {

// Whether a property is one that engines update when they write.
bool is_kept_by_writers(std::string_view name) {
  constexpr std::array<std::string_view, 11> kStarts{"transient_lastDdlTime",
                                                     "last_modified_",
                                                     "numFiles",
                                                     "totalSize",
                                                     "numRows",
                                                     "rawDataSize",
                                                     "COLUMN_STATS_ACCURATE",
                                                     "spark.sql.statistics.",
                                                     "presto_",
                                                     "trino_",
                                                     "impala"};
  return std::ranges::any_of(kStarts, [&](auto start) { return name.starts_with(start); });
}

std::optional<std::int64_t> total_in(JsonValue properties, std::string_view name) {
  const std::string_view value = properties[name].text();
  return value.empty() || value.starts_with('-') ? std::nullopt
                                                 : std::optional(count_in_cell(value));
}

void read_properties(JsonValue properties, MetastoreObject& object) {
  object.snapshot = properties["metadata_location"].text();
  object.files = total_in(properties, "numFiles");
  object.bytes = total_in(properties, "totalSize");
  if (!object.snapshot.empty()) {
    object.traits.table_format = TableFormat::iceberg;
  } else if (folded_name(properties["spark.sql.sources.provider"].text()) == "delta") {
    object.traits.table_format = TableFormat::delta;
  }
  std::vector<std::pair<std::string_view, std::string_view>> sorted;
  properties.each_member(
      [&](std::string_view name, JsonValue value) { sorted.emplace_back(name, value.text()); });
  std::ranges::sort(sorted);
  for (const auto& [name, value] : sorted) {
    if (name.starts_with("spark.sql.sources.schema")) {  // Spark keeps its columns here.
      object.columns += value;
    } else if (!is_kept_by_writers(name)) {
      object.description.append(name).append("=").append(value).append("\n");
    }
  }
}

}  // namespace

MetastoreObject MetastoreObject::of_thrift(JsonValue fields, bool is_table) {
  MetastoreObject object{.is_known = static_cast<bool>(fields)};
  if (is_table) {
    object.name.append(fields["2"]["str"].text()).append(".").append(fields["1"]["str"].text());
    absl::AsciiStrToLower(&object.name);
    object.description = fields["3"]["str"].text();
    // A list starts with the type and the number of its items.
    object.traits.is_partitioned = fields["8"]["lst"].size() > 2;
    object.is_view = fields["12"]["str"].text() == "VIRTUAL_VIEW";
  }
  fields[is_table ? "7" : "6"]["rec"].each_member([&](std::string_view number, JsonValue value) {
    (number == "1"   ? object.columns
     : number == "2" ? object.location
                     : object.description) += value.json();
  });
  JsonValue properties;  // A map is the two types, the count, and then the entries.
  fields[is_table ? "9" : "7"]["map"].each_item([&](JsonValue item) { properties = item; });
  read_properties(properties, object);
  return object;
}

MetastoreObject MetastoreObject::of_glue(JsonValue input) {
  const JsonValue storage = input["storageDescriptor"];
  MetastoreObject object{.is_known = storage || input["parameters"],
                         .is_view = input["tableType"].text() == "VIRTUAL_VIEW",
                         .location = std::string(storage["location"].text())};
  storage["columns"].each_item([&](JsonValue column) {
    object.columns.append(column["name"].text()).append(" ").append(column["type"].text()) += ',';
  });
  std::string& keys = object.traits.partition_columns;
  input["partitionKeys"].each_item(
      [&](JsonValue key) { keys.append(keys.empty() ? "" : "/").append(key["name"].text()); });
  absl::AsciiStrToLower(&keys);
  object.traits.is_partitioned = !keys.empty();
  object.description.append(input["owner"].text())
      .append(input["description"].text())
      .append(storage["inputFormat"].text());
  read_properties(input["parameters"], object);
  return object;
}

std::optional<MetastoreChange> change_between(const MetastoreObject& before,
                                              const MetastoreObject& after, bool is_table) {
  if (!before.is_known || !after.is_known) {
    return MetastoreChange{is_table ? Action::alter_schema : Action::replace_files, true};
  }
  if (is_table && (before.name != after.name || before.columns != after.columns)) {
    return MetastoreChange{Action::alter_schema};
  }
  if (before.snapshot != after.snapshot) {
    return MetastoreChange{Action::commit_snapshot};
  }
  if (after.is_view || after.traits.is_partitioned) {
    return std::nullopt;  // It has no files of its own.
  }
  if (before.location != after.location) {
    return MetastoreChange{Action::move_partition};
  }
  const bool had_totals = before.files && before.bytes;
  const bool has_totals = after.files && after.bytes;
  if (had_totals && has_totals) {
    if (before.files == after.files && before.bytes == after.bytes) {
      return std::nullopt;
    }
    const bool grew = after.files > before.files && after.bytes > before.bytes;
    return MetastoreChange{grew ? Action::append_file : Action::replace_files};
  }
  // Without totals to compare, it was a write only if nothing else explains the call.
  if (has_totals || before.description != after.description || before.columns != after.columns) {
    return std::nullopt;
  }
  return MetastoreChange{Action::replace_files, true};
}

}  // namespace lakesim
