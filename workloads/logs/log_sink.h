// What a log's reader is given: it takes one log's events, and accounts for every row.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/progress.h"
#include "io/csv.h"
#include "io/rows.h"
#include "workloads/logs/catalog_choice.h"
#include "workloads/logs/claims.h"
#include "workloads/logs/objects/object_claim.h"
#include "workloads/logs/overlapping_files.h"
#include "workloads/logs/reconcile/object_paths.h"
#include "workloads/logs/reconcile/partition_names.h"
#include "workloads/logs/store/event_store.h"
#include "workloads/logs/store/query_kinds.h"
#include "workloads/open_log.h"
#include "workloads/trace.h"

namespace lakesim {

// What became of a row: kUsed, or why it was skipped, as in "not a query".
using RowFate = std::string_view;
inline constexpr RowFate kUsed;

class LogSink {
 public:
  // The events go to `store`; an account of the log, and what else it shows, go to `facts`.
  // `format` is the log's, among all the `formats`.
  LogSink(OpenLog& log, const LogFormat& format, const LogFormats& formats, EventStore& store,
          TraceFacts& facts, const Progress& progress);

  // Move the log's input to its first or next file that is not empty; false if there is none. The
  // input stays the same object, but whatever was reading the last file must not be used again.
  // Throw InputError if the file is of another format.
  bool first_file();
  bool next_file();

  // Calls `take`, which returns a RowFate, on each of `rows`. An InputError without a place marks
  // the row as malformed, so `take` reads all of a row before it adds any event.
  template <class RowSource, class Take>
  void each_row(RowSource& rows, Take&& take) {
    for (bool more = true; more;) {
      try {
        while (rows.next()) {
          account(take());
        }
        more = false;
      } catch (const MalformedRecord& error) {
        malformed(error);
      } catch (const InputError& error) {
        if (error.located()) {
          throw;
        }
        malformed(InputError(rows.location(), error.what()));
      }
    }
    if constexpr (requires { rows.headings(); }) {
      account("title or repeated header", rows.headings());
    }
  }

  // For a reader that has no rows to step through.
  void account(RowFate fate, std::int64_t rows = 1);

  // Reads the file's times from here on. `format` is for a file whose settings give none.
  void use_times(DecimalMark mark, const std::string& format = {});
  Timestamp time(std::string_view text) { return times_.parse(text); }

  // What the clock showed at `time` in `zone`, or else in the log's time zone. Nothing if the log's
  // times are not dates.
  std::optional<std::chrono::local_seconds> local_time(Timestamp time, std::string_view zone = {});

  // A table, or one of its partitions. The first takes a name as SQL writes it, with whatever
  // catalog or tenant the log puts in front: `dw.orders`, `hive.dw.orders`, `1234.hive$$dw.orders`.
  // Both throw InputError if the table is empty.
  TargetId target(std::string_view table, std::string_view partition = {},
                  PartitionSpelling spelling = PartitionSpelling::name);
  TargetId target(const TableName& table, std::string_view partition = {},
                  PartitionSpelling spelling = PartitionSpelling::name);

  // The table or partition that holds an object. The log's option `table` overrules the path.
  TargetId target(const ObjectPlace& object);

  // Whether to read the tables of a catalog. `is_lake` is what the reader makes of the catalog,
  // from its connector or its name; the user's choice of catalogs overrules it.
  bool keeps_catalog(std::string_view catalog, bool is_lake) const;

  // Notes what the log says about the table of `target`.
  void describe(TargetId target, const TableTraits& traits);

  // The number by which a read or a write refers to a filter.
  std::uint32_t filter(const FilterClaim& claim);

  void query(const QueryClaim& claim);
  void write(const WriteClaim& claim);

  // A request to a bucket, or a version in it. Objects that are no part of a table are skipped.
  RowFate object(const ObjectClaim& claim);

  // For a log that is taken behind the engines' caches. `claim` makes its queries once all logs
  // have been read, unless another log has queries, which are then taken to have caused these.
  void hold_back_queries(std::function<void(LogSink&)> claim) { held_queries_ = std::move(claim); }
  bool holds_back_queries() const { return held_queries_ != nullptr; }
  void settle_held_queries(bool has_query_log);

  // Replaces the usual query window, unless the log's options give one.
  void use_query_window(Duration window);

  // The look-ups that the engine counted for a query.
  void add_lookups(const PerTier<LoggedLookups>& lookups);

  // Where a reader records how long the engine or the metastore took.
  LoggedTimes& logged_times() { return facts_->logged_times; }

  // A sentence on what the log cannot show, or on what was assumed. Repeats are dropped.
  void caveat(const std::string& sentence);

  // A sentence on how the log was reconciled with the others.
  void note(std::string sentence) { facts_->notes.push_back(std::move(sentence)); }

  // Adds the caveat for a log that one query engine wrote, once it has been read.
  void note_engine_log();

  // Completes the log's summary, once it has been read.
  void finish();

 private:
  void malformed(const InputError& error);
  bool takes_current_file();
  LogSummary& summary() { return store_->logs[file_]; }
  void note_assumed_times();
  void note_time(Timestamp time);

  OpenLog* log_;
  const LogFormat* format_;
  const LogFormats* formats_;
  EventStore* store_;
  TraceFacts* facts_;
  const Progress* progress_;
  TimeParser times_;
  std::pair<DecimalMark, std::string> time_spelling_;  // What `use_times` was last given.
  absl::flat_hash_map<std::string, std::optional<TimeParser>> zones_;  // Nothing if unknown.
  std::uint32_t file_;                             // The log's position among all the logs.
  std::unique_ptr<OverlappingFiles> overlapping_;  // Null if no two files can record one event.

  QueryKinds kinds_;
  std::function<void(LogSink&)> held_queries_;
  std::string name_;
  std::int64_t rows_ = 0;
  bool any_malformed_ = false;

  // For a log with options on catalogs:
  CatalogChoice catalogs_;
  std::optional<TargetId> left_out_;  // Stands for every table of a catalog that was not chosen.
  std::vector<ReadClaim> chosen_reads_;
  bool row_left_out_ = false;  // The row made a claim on such a table,
  bool row_kept_ = false;      // and on another.
};

}  // namespace lakesim
