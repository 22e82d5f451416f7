// Logs of queries and writes, parsed once into compact records in time order, for any number of
// runs to replay at once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/progress.h"
#include "workloads/events.h"
#include "workloads/log_file.h"
#include "workloads/logs/log_format.h"
#include "workloads/table_group.h"

namespace lakesim {

struct LoggedTable {
  std::string name;
  std::vector<std::string> partition_names;  // By PartitionLabel.
  std::uint32_t initial_partitions = 0;      // How many of those exist at time 0.
  bool gains_partitions = false;             // The log has an add_partition for it, named or not.
  bool has_snapshots = false;                // The log has a commit_snapshot for it.
  std::int64_t writes = 0;
  bool exists_at_start = true;              // False if it first appears in a create_table.
  std::optional<TableFormat> table_format;  // If a log says it.
};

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

struct TraceFacts {
  std::vector<LoggedTable> tables;  // In byte order of their names.
  Timestamp start{};                // What the logs call time 0.
  Time last_event{};                // The first is at 0.
  std::int64_t queries = 0;
  EnumArray<Action, std::int64_t> writes{};
  bool has_query_settings = false;
  std::optional<PerTier<LoggedLookups>> logged_lookups;
  std::vector<LogAccount> accounts;  // One for each file.
  std::vector<std::string> caveats;  // Whole sentences on what these logs cannot show.
  std::uint64_t fingerprint = 0;     // Changes if any event does.

  // Whether the logs' times are dates, and not seconds from some start of their own.
  bool is_dated() const { return start > std::chrono::years(10); }
};

class Trace {
 public:
  virtual ~Trace() = default;

  virtual const TraceFacts& facts() const = 0;

  // The events from the start. `table_ids` gives the TableId of each of facts().tables. `logs`
  // are the settings of the files that were read, in that order; only `read_delay` and `select`
  // are used, and may differ between replays. All three must outlive the source. Thread-safe.
  virtual std::unique_ptr<EventSource> replay(std::span<const TableId> table_ids,
                                              std::span<const LogFile> logs,
                                              RandomKey key) const = 0;
};

// Reads the logs to their ends and merges them by time. Throws InputError.
std::unique_ptr<Trace> read_trace(std::span<OpenLog> logs, const Progress& progress,
                                  const LogFormats& formats = built_in_log_formats());

// A row of a catalog file: what a log does not say about a table. Empty cells are left unset.
struct CatalogRow {
  std::string table;
  std::optional<std::int64_t> partitions;
  std::optional<std::int64_t> files_per_partition;
  std::optional<FileFormat> format;
  std::optional<Bytes> file_size;
};

// Throws InputError.
std::vector<CatalogRow> read_catalog_file(const std::filesystem::path& path);

}  // namespace lakesim
