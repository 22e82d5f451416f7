// What one row of a log says has happened. A reader only makes such claims. Deciding which table a
// name means, which rows repeat each other and when a partition exists is left to the stage that
// reconciles all the logs (workloads/logs/reconcile).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/timestamp.h"
#include "workloads/logs/sql/row_filter.h"
#include "workloads/query_settings.h"
#include "workloads/table_group.h"
#include "workloads/write_style.h"

namespace lakesim {

// The number of what an event touches: one partition of a table, or the table with none named.
using TargetId = std::uint32_t;

// A table's name from a log that gives it in parts. The catalog and the database may be empty.
struct TableName {
  std::string_view catalog;
  std::string_view database;
  std::string_view table;
};

// How a log spells a partition.
enum class PartitionSpelling : std::uint8_t {
  name,  // Taken as it stands.
  // `2024-03-01/eu`, `20240301/eu` or `dt=2024-03-01/region=eu`. Once a table has such a partition,
  // all of its partitions are told apart and ordered by their values, so that logs line up.
  values,
};

// What a log says about a table itself. Whatever it does not say is left unset.
struct TableTraits {
  std::optional<TableFormat> table_format;
  std::optional<FileFormat> file_format;
  bool is_partitioned = false;
  std::string partition_columns;  // As `dt/region`. A statement may leave out later ones.
};

enum class FilterUse : std::uint8_t {
  describes,  // The log names the partitions. The filter shows what the query asked for.
  selects,    // The log names no partition, so the filter decides which are meant.
};

// The conditions that a statement puts on one table.
struct FilterClaim {
  TargetId table = 0;
  RowFilter conditions;
  FilterUse use = FilterUse::selects;

  // Tells filters apart if their conditions cannot. It is 0, or from number_of_filter.
  std::uint32_t number_of_text = 0;
};

// A number for TableRead::filter, which is never 0.
std::uint32_t number_of_filter(std::string_view text);

// What a log shows about the result of a read.
enum class ReadEvidence : std::uint8_t {
  asked,            // The query asked for the partition, which may not have existed yet.
  found,            // The engine reports that it read the partition, so it existed.
  matched_nothing,  // The query's filter matched no partition. The target is the table.
  inspected,        // The query read only the table's metadata. The target is the table.
};

struct ReadClaim {
  TargetId target = 0;
  ReadEvidence evidence = ReadEvidence::asked;
  std::uint32_t filter = 0;  // From LogSink::filter, or 0 if the log does not give it.
};

struct QueryClaim {
  Timestamp time{};
  std::span<const ReadClaim> reads;  // At least one.

  // The query's id as the log has it. A query that two logs hold is recognised by it.
  std::string_view id;

  // Whether other rows of this file with the same id may hold more reads of this query.
  bool is_partial = false;

  std::optional<QuerySettings> settings;

  // Where the query came from, such as its resource group or user. Empty if the log does not say.
  std::string_view stream;
};

// Who made a write.
enum class WriteOrigin : std::uint8_t {
  unknown,
  logging_engine,   // The engine that wrote this log. The write is `own` if its queries replay.
  replayed_engine,  // The log says outright that the write is `own`.
  another_writer,   // The log says outright that it is not.
};

struct WriteClaim {
  Timestamp time{};
  Action action = Action::append_file;
  TargetId target = 0;
  std::optional<Bytes> size;  // Of each file written.

  // Writes of one file to one table that have the same id are one commit.
  std::string_view id;

  WriteOrigin origin = WriteOrigin::unknown;

  // From LogSink::filter, if the write changes the partitions that pass a filter.
  std::uint32_t filter = 0;

  // It creates the table or adds the partition only if that is not there.
  bool if_absent = false;

  // The log does not tell new partitions from old ones. An append_file or replace_files then
  // becomes an add_partition if nothing earlier shows that the partition exists.
  bool adds_if_new = false;

  // The log shows that something changed, and `action` is only the likeliest kind of change.
  // Another log's record of the same write overrules it.
  bool is_guess = false;

  // The log shows an object in storage. Where such logs show a table's commits, its data files
  // change nothing by themselves.
  bool is_object = false;
};

}  // namespace lakesim
