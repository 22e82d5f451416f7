// Logs of queries and writes, parsed once into compact records in time order, for any number of
// runs to replay at once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "base/timestamp.h"
#include "workloads/events.h"
#include "workloads/log_file.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/logged_times.h"
#include "workloads/table_group.h"

namespace lakesim {

class ObjectLog;  // In workloads/logs/objects/object_log.h.

struct LoggedTable {
  std::string name;
  std::vector<std::string> other_names;      // That the logs also have for it, the longest first.
  std::vector<std::string> partition_names;  // By PartitionLabel.
  std::uint32_t initial_partitions = 0;      // How many of those exist at time 0.
  std::int64_t early_partitions = 0;         // Added, less dropped, before the first query.
  bool gains_partitions = false;             // The log has an add_partition for it, named or not.
  bool has_snapshots = false;                // The log commits or expires its snapshots.
  std::int64_t writes = 0;
  bool exists_at_start = true;              // False if it first appears in a create_table.
  bool is_partitioned = false;              // A log says so, even if it names no partition.
  std::optional<TableFormat> table_format;  // If a log says it.
  std::optional<FileFormat> file_format;    // Likewise.
};

// A source of queries that the logs name.
struct LoggedStream {
  std::string name;
  std::int64_t queries = 0;
};

// The streams of the queries that name none, and of those that are too many to keep apart.
inline constexpr std::string_view kUnnamedStream = "(unnamed)";
inline constexpr std::string_view kOtherStreams = "(others)";

// What became of one file's rows. Used and skipped rows sum to all of them.
struct LogAccount {
  struct Skipped {
    std::string reason;
    std::int64_t rows = 0;
  };

  std::string file;
  std::string format;
  std::int64_t rows_used = 0;
  std::vector<Skipped> skipped;
};

// A tier's look-ups as the engine itself counted them in the log.
struct LoggedLookups {
  std::int64_t hits = 0;
  std::int64_t misses = 0;
  std::int64_t expired = 0;
};

// A stretch of a trace's time, with both of its ends.
struct TimeSpan {
  Time first{};
  Time last{};

  static TimeSpan all() { return {Time(), kNever}; }
  Duration length() const { return last - first; }
  bool contains(Time at) const { return first <= at && at <= last; }
};

// The time that logs can speak for.
struct LoggedPeriod {
  TimeSpan queries;  // Without stray ones. If there are no queries, the span of the writes.

  // The part of that for which the writes are known too. Nothing if there is no such part.
  std::optional<TimeSpan> covered;

  std::string reason;  // Whole sentences on where `covered` starts and ends, or why there is none.
};

struct TraceFacts {
  std::vector<LoggedTable> tables;  // Ordered by `database.table`.
  Timestamp start{};                // What the logs call time 0.
  Time last_event{};                // The first is at 0.
  LoggedPeriod period;
  std::int64_t queries = 0;  // In all of the logs' time, as are the writes.
  EnumArray<Action, std::int64_t> writes{};
  std::int64_t unmatched_writes = 0;  // Those to tables that no logged query reads.
  std::vector<LoggedStream> streams;  // By Event::stream.
  bool has_query_settings = false;
  std::optional<PerTier<LoggedLookups>> logged_lookups;
  LoggedTimes logged_times;
  std::vector<LogAccount> accounts;  // One for each file.
  std::vector<std::string> caveats;  // Whole sentences on what these logs cannot show.
  std::vector<std::string> notes;    // Whole sentences on how they were reconciled.
  std::uint64_t fingerprint = 0;     // Changes if any event does.

  // What a bucket's logs say about single objects. Null if there is no such log.
  std::shared_ptr<const ObjectLog> objects;

  // Whether the logs' times are dates, and not seconds from some start of their own.
  bool is_dated() const { return start > std::chrono::years(10); }

  std::int64_t all_writes() const;

  // As "from 2024-03-01 00:00:00 to 2024-03-08 00:00:00 UTC", or in the logs' own seconds.
  std::string spell(TimeSpan span) const;
};

class Trace {
 public:
  virtual ~Trace() = default;

  virtual const TraceFacts& facts() const = 0;

  // The queries within `period` and all the writes, with times counted from the period's start.
  // `table_ids` gives the TableId of each of facts().tables. `logs` are the settings of the files
  // that were read, in that order; only `read_delay` and `select` are used, and may differ between
  // replays. The trace, `table_ids` and `logs` must outlive the source. Thread-safe.
  virtual std::unique_ptr<EventSource> replay(std::span<const TableId> table_ids,
                                              std::span<const LogFile> logs, RandomKey key,
                                              TimeSpan period) const = 0;
};

// A row of a catalog file: what a log does not say about a table. Empty cells are left unset.
struct CatalogRow {
  std::string table;
  std::optional<std::int64_t> partitions;
  std::optional<std::int64_t> files_per_partition;
  std::optional<FileFormat> format;
  std::optional<Bytes> file_size;
  std::string partition_columns;  // In lower case, as `dt/region`.
  std::optional<TableFormat> table_format;
};

// Throws InputError.
std::vector<CatalogRow> read_catalog_file(const std::filesystem::path& path);

// Reads the logs to their ends and merges them by time. `catalog` helps to work out which
// partitions a statement reads. Throws InputError.
std::unique_ptr<Trace> read_trace(std::span<OpenLog> logs, const Progress& progress,
                                  const LogFormats& formats = built_in_log_formats(),
                                  std::span<const CatalogRow> catalog = {});

}  // namespace lakesim
