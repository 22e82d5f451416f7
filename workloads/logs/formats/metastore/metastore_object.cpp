#include "workloads/logs/formats/metastore/metastore_object.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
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

std::optional<std::int64_t> total_in(std::span<const JsonPart> properties, std::string_view name) {
  const std::string_view value = json_member(properties, name);
  return value.empty() || value.starts_with('-') ? std::nullopt
                                                 : std::optional(count_in_cell(value));
}

}  // namespace

MetastoreObject::MetastoreObject(JsonParser& json, std::string_view text, bool is_table)
    : is_known(!text.empty()) {
  const auto fields = json.parse(text);
  const auto field = [&](std::string_view number) {
    return std::string(json_member(fields, number));
  };
  const std::string storage_field = field(is_table ? "7" : "6");
  const std::string properties_field = field(is_table ? "9" : "7");
  if (is_table) {
    const std::array table{field("1"), field("2"), field("3"), field("8"), field("12")};
    name = absl::AsciiStrToLower(json.text_at(table[1], {"str"}) + "." +
                                 json.text_at(table[0], {"str"}));
    description = table[2];
    traits.is_partitioned = table[3].find("\"str\"") != std::string::npos;  // A key has a name.
    is_view = json.text_at(table[4], {"str"}) == "VIRTUAL_VIEW";
  }
  const std::string storage = json.text_at(storage_field, {"rec"});
  for (const JsonPart& part : json.parse(storage)) {
    if (part.name == "1") {
      columns = part.text;
    } else if (part.name == "2") {
      location = part.text;
    } else {
      description += part.text;
    }
  }

  const std::string map = json.text_at(properties_field, {"map"});
  const auto typed = json.parse(map);  // The two types, the count, and the entries.
  const std::string entries(typed.empty() ? "" : typed.back().text);
  const auto unordered = json.parse(entries);
  std::vector<JsonPart> properties(unordered.begin(), unordered.end());
  std::ranges::sort(properties, {}, &JsonPart::name);
  snapshot = json_member(properties, "metadata_location");
  files = total_in(properties, "numFiles");
  bytes = total_in(properties, "totalSize");
  if (!snapshot.empty()) {
    traits.table_format = TableFormat::iceberg;
  } else if (folded_name(json_member(properties, "spark.sql.sources.provider")) == "delta") {
    traits.table_format = TableFormat::delta;
  }
  for (const JsonPart& property : properties) {
    if (property.name.starts_with("spark.sql.sources.schema")) {  // Spark keeps its columns here.
      columns += property.text;
    } else if (!is_kept_by_writers(property.name)) {
      description.append(property.name).append("=").append(property.text).append("\n");
    }
  }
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
