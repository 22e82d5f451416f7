#include "workloads/logs/formats/spark/spark_scans.h"

#include <absl/hash/hash.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <limits>
#include <optional>

#include "workloads/logs/formats/spark/plan_text.h"
#include "workloads/logs/sql/constants/date_text.h"

namespace lakesim {
namespace {

constexpr std::size_t kUnknownPartitionCount = std::numeric_limits<std::size_t>::max();

// What follows the first `mark`; empty if there is none.
std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

// The folders `column=value` that a path ends in.
std::string_view partition_at_end_of(std::string_view path) {
  path.remove_suffix(path.ends_with('/') ? 1 : 0);
  std::string_view above = path;
  for (std::size_t slash = above.rfind('/');
       slash != std::string_view::npos && above.find('=', slash) != std::string_view::npos;
       slash = above.rfind('/')) {
    above = above.substr(0, slash);
  }
  return path.substr(std::min(above.size() + 1, path.size()));
}

std::optional<FileFormat> spark_file_format(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  for (const FileFormat format :
       {FileFormat::parquet, FileFormat::orc, FileFormat::csv, FileFormat::json}) {
    if (lower == name_of(format)) {
      return format;
    }
  }
  return std::nullopt;
}

}  // namespace

std::span<const ReadClaim> SparkScans::reads_of(JsonValue plan, Timestamp time) {
  time_ = time;
  reads_.clear();
  walk(plan, false);
  return reads_;
}

void SparkScans::walk(JsonValue node, bool fills_memory) {
  const std::string_view name = node["nodeName"].text();
  if (name.starts_with("Scan In-memory") || name.starts_with("InMemoryTableScan")) {
    fills_memory = true;
  } else if (name.find("Scan ") != std::string_view::npos) {
    // The plan keeps the scan below cached data, although only its first use runs that scan.
    const std::string_view text = node["simpleString"].text();
    if (fills_memory && !in_memory_.insert(absl::HashOf(text)).second) {
      return;
    }
    const std::string_view rest = text_after(name, "Scan ");
    if (node["metadata"]["Location"]) {
      read_file_scan(without_blanks(text_after(rest, " ")), node["metadata"]);
    } else if (name.starts_with("Scan hive ")) {
      read_hive_scan(text_after(rest, " "), text);
    } else if (name.starts_with("BatchScan ") && rest.find(' ') == std::string_view::npos) {
      read_connector_scan(rest, text);
    }
  }
  node["children"].each_item([&](JsonValue child) { walk(child, fills_memory); });
}

// The location is `InMemoryFileIndex(4 paths)[path, path, ...]`. For a partitioned table of the
// catalog, those are the partitions that pass the filter, or the table itself if there is none.
void SparkScans::read_file_scan(std::string_view name, JsonValue metadata) {
  const std::string_view location = metadata["Location"].text();
  std::vector<std::string_view> paths =
      items_in_brackets(location.substr(std::min(location.find('['), location.size())));
  std::erase_if(paths, is_abbreviated);
  std::size_t count = kUnknownPartitionCount;
  const std::string_view counted = text_after(location.substr(0, location.find('[')), "(");
  std::from_chars(counted.data(), counted.data() + counted.size(), count);

  // Delta reads its own log, and the files that it is about to rewrite, through these.
  if (location.starts_with("DeltaLog") || location.starts_with("TahoeBatch")) {
    return;
  }
  const auto table = !name.empty()   ? tables_->named(name)
                     : paths.empty() ? std::nullopt
                                     : SparkTables::at_path(paths.front());
  if (!table) {
    return;
  }
  const bool is_delta = location.starts_with("PreparedDelta") || location.starts_with("Tahoe");
  sink_->describe(tables_->target(*table),
                  {.table_format = is_delta ? std::optional(TableFormat::delta) : std::nullopt,
                   .file_format = spark_file_format(metadata["Format"].text())});
  std::vector<std::string> partitions;
  for (const std::string_view path : paths) {
    if (const std::string_view partition = partition_at_end_of(path); !partition.empty()) {
      partitions.emplace_back(partition);
    }
  }
  if (!partitions.empty() && !table->is_path) {
    tables_->note_columns(*table, columns_of_partition(partitions.front()));
  }
  add_reads(*table, sql_of_partition_filters(metadata["PartitionFilters"].text()), partitions,
            count);
}

// The text ends `Partition Cols: [dt#63], Pruned Partitions: [(dt=2024-03-02)]], [(dt#63 = ...)]`.
void SparkScans::read_hive_scan(std::string_view name, std::string_view text) {
  const auto table = tables_->named(name);
  if (!table) {
    return;
  }
  const std::string_view rest = text_after(text, "Partition Cols: ");
  const std::string_view relation = rest.substr(0, rest.find("], ["));
  const bool is_whole = !is_abbreviated(relation);
  if (!is_abbreviated(rest.substr(0, rest.find(']')))) {
    tables_->note_columns(*table, items_in_brackets(rest));
  }
  const std::string_view pruned = text_after(relation, "Pruned Partitions: ");
  std::vector<std::string> partitions;
  for (const std::string_view item : items_in_brackets(pruned)) {
    auto partition = tables_->partition_with(*table, partition_spec_in(item));
    if (partition && !is_abbreviated(item)) {
      partitions.push_back(std::move(*partition));
    }
  }
  add_reads(*table,
            sql_of_partition_filters(rest.substr(std::min(relation.size() + 1, rest.size()))),
            partitions, is_whole && !pruned.empty() ? partitions.size() : kUnknownPartitionCount);
}

// Iceberg's text has `[filters=dt IS NOT NULL, dt = '2024-03-01', groupedBy=]`.
void SparkScans::read_connector_scan(std::string_view name, std::string_view text) {
  const auto table = tables_->named(name);
  if (!table || text.find("filters=") == std::string_view::npos) {
    return;
  }
  sink_->describe(tables_->target(*table), {.table_format = TableFormat::iceberg});
  std::string_view filters = text_after(text, "filters=");
  filters = filters.substr(0, std::min({filters.find(", groupedBy="),
                                        filters.find(", runtimeFilters="), filters.find(']')}));
  std::string condition;
  for (const std::string_view item : split_outside_brackets(filters)) {
    condition.append(condition.empty() ? "(" : " AND (").append(item).append(")");
  }
  reads_.push_back({tables_->target(*table), ReadEvidence::asked,
                    tables_->filter(*table, condition, FilterUse::selects)});
}

// Spark lists only the first few of the `count` partitions. The filter must then choose the rest.
void SparkScans::add_reads(const SparkTable& table, const std::string& condition,
                           std::span<const std::string> partitions, std::size_t count) {
  if (add_following_days(table, condition, partitions, count)) {
    return;
  }
  const bool lists_all = partitions.size() == count;
  const std::uint32_t filter = tables_->partition_filter(
      table, condition, lists_all ? FilterUse::describes : FilterUse::selects);
  if (!lists_all || count == 0) {
    reads_.push_back({tables_->target(table),
                      lists_all ? ReadEvidence::matched_nothing : ReadEvidence::asked, filter});
  }
  for (const std::string& partition : partitions) {
    // A job that gives paths reads just those, whatever else would pass its filter.
    reads_.push_back({tables_->target(table, partition), ReadEvidence::found,
                      lists_all && !table.is_path ? filter : 0});
  }
}

// A filter such as `dt >= '2024-03-01'` implies a partition for each day up to the query's own. If
// Spark's count is far too small for that, the table has stopped growing, and the scan is taken to
// read that many days from its first.
bool SparkScans::add_following_days(const SparkTable& table, const std::string& condition,
                                    std::span<const std::string> partitions, std::size_t count) {
  constexpr std::size_t kMostDays = 10'000;
  const bool has_only_lower_bound =
      std::ranges::count(condition, '\'') == 2 && condition.find(" >") != std::string::npos &&
      condition.find("NOT (") == std::string::npos && condition.find(" OR ") == std::string::npos;
  if (partitions.empty() || count <= partitions.size() || count > kMostDays ||
      !has_only_lower_bound || table.is_path) {
    return false;
  }
  const std::vector<PartitionValue> first = split_partition_name(partitions.front());
  if (first.size() != 1 || type_of_value(first[0].value) != ValueType::day) {
    return false;
  }
  const LocalDay start = std::chrono::floor<std::chrono::days>(*parse_local_time(first[0].value));
  const std::chrono::days length(count);
  if ((start + 2 * length).time_since_epoch() > time_) {
    return false;
  }
  const std::uint32_t filter = tables_->partition_filter(table, condition, FilterUse::describes);
  for (LocalDay day = start; day < start + length; ++day) {
    std::string value = day_text(day);
    if (first[0].value.find('-') == std::string::npos) {
      std::erase(value, '-');
    }
    std::string partition;
    append_partition_value(partition, first[0].column, value);
    reads_.push_back({tables_->target(table, partition), ReadEvidence::found, filter});
  }
  return true;
}

}  // namespace lakesim
