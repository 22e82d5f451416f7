// A scenario's streams and logs, bound to its catalog: the source of every run's events.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "workloads/catalog.h"
#include "workloads/events.h"
#include "workloads/stream_set.h"
#include "workloads/synthetic/streams.h"
#include "workloads/trace.h"

namespace lakesim {

// The tables of some groups, numbered from 0.
class TableSet {
 public:
  // Throws InputError if a group is unknown, repeated or empty.
  TableSet(const Catalog& catalog, std::span<const Reference> groups);

  std::uint32_t size() const { return size_; }
  TableId operator[](std::uint32_t index) const;
  bool contains(TableId id) const;
  bool any_partitioned(const Catalog& catalog) const;
  const std::vector<std::uint32_t>& groups() const { return groups_; }

 private:
  std::vector<std::uint32_t> groups_;
  std::vector<TableRange> ranges_;
  std::uint32_t size_ = 0;
};

// What a set of writes is able to do.
struct WriteReach {
  bool any = false;
  bool disturbs_readers = false;  // In any of the next three ways.
  bool overwrites_files = false;
  bool deletes_files = false;
  bool shows_partial_output = false;
  bool commits_snapshots = false;
  Duration longest_under_way{};  // With part of its output visible.

  void include(const WriteStyle& style);
};

class Workload {
 public:
  // Everything given must outlive the workload. `trace` may be null. Throws InputError if a stream
  // does not fit the catalog. A run that has a duration of its own leaves out no logged query
  // after the first.
  Workload(const Catalog& catalog, std::span<const QueryStream> queries,
           std::span<const WriteStream> writes, const Trace* trace, std::span<const LogFile> logs,
           bool has_duration = false, std::span<const StreamSettings> streams = {});

  // The same key gives the same events. Thread-safe.
  std::unique_ptr<EventSource> events(RandomKey key) const;

  const Catalog& catalog() const { return *catalog_; }
  const Trace* trace() const { return trace_; }
  const StreamSet& streams() const { return streams_; }

  // The part of the trace whose queries are replayed. Its start is the run's time 0.
  TimeSpan log_span() const { return log_span_; }

  // Of the streams that write a group; and of the logs, on whichever tables.
  const WriteReach& reach_of_streams(std::uint32_t group) const { return stream_reach_[group]; }
  const WriteReach& reach_of_logs() const { return log_reach_; }

  std::span<const WriteStream* const> streams_writing(std::uint32_t group) const {
    return streams_by_group_[group];
  }

  // What the scenario or the catalog says, else what a log says, else Hive. A table that would be
  // Hive's but gets snapshots is Iceberg's.
  TableFormat format_of(const Catalog::Table& table) const;
  // For each group, whether any of its tables has each format.
  const std::vector<EnumArray<TableFormat, bool>>& formats_of_groups() const { return formats_; }
  bool has_format(TableFormat format) const;

  // False when logs are replayed and nothing says how the tables that they read are written.
  bool knows_writes() const;
  bool has_query_settings() const;

  // Of the streams alone, in the long run.
  Rate rate_of(const QueryStream& stream) const;
  Rate rate_of(const WriteStream& stream) const;

 private:
  const WriteStream& stream_named(const Reference& name) const;
  void find_formats();
  void check(const WriteStream& stream) const;
  void check(const QueryStream& stream) const;

  const Catalog* catalog_;
  std::span<const QueryStream> queries_;
  std::span<const WriteStream> writes_;
  const Trace* trace_;
  std::span<const LogFile> logs_;
  TimeSpan log_span_;
  StreamSet streams_;
  std::vector<WriteReach> stream_reach_;
  std::vector<std::vector<const WriteStream*>> streams_by_group_;
  std::vector<EnumArray<TableFormat, bool>> formats_;  // By group.
  WriteReach log_reach_;
};

}  // namespace lakesim
