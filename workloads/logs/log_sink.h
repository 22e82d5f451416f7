// What a log's reader is given: it takes one file's events, and accounts for every row.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "io/csv.h"
#include "io/rows.h"
#include "workloads/logs/claims.h"
#include "workloads/logs/store/event_store.h"
#include "workloads/trace.h"

namespace lakesim {

// What became of a row: kUsed, or why it was skipped, as in "not a query".
using RowFate = std::string_view;
inline constexpr RowFate kUsed;

class LogSink {
 public:
  // The events go to `store`; an account of the file, and what else it shows, go to `facts`.
  LogSink(OpenLog& log, std::string_view format, EventStore& store, TraceFacts& facts,
          const Progress& progress);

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

  // A table, or one of its partitions. The first takes a name as SQL writes it, with whatever
  // catalog or tenant the log puts in front: `dw.orders`, `hive.dw.orders`, `1234.hive$$dw.orders`.
  // Both throw InputError if the table is empty.
  TargetId target(std::string_view table, std::string_view partition = {},
                  PartitionSpelling spelling = PartitionSpelling::name);
  TargetId target(const TableName& table, std::string_view partition = {},
                  PartitionSpelling spelling = PartitionSpelling::name);

  // Whether to read the tables of a catalog. `is_lake` is what the reader makes of the catalog,
  // from its connector or its name; the user's choice of catalogs overrules it.
  bool keeps_catalog(std::string_view catalog, bool is_lake) const;

  // Notes what the log says about the table of `target`.
  void describe(TargetId target, const TableTraits& traits);

  // The number of a partition filter as a query wrote it; 0 for an empty text.
  static std::uint32_t filter(std::string_view text);

  void query(const QueryClaim& claim);
  void write(const WriteClaim& claim);

  // The look-ups that the engine counted for a query.
  void add_lookups(const PerTier<LoggedLookups>& lookups);

  // A sentence on what the log cannot show, or on what was assumed. Repeats are dropped.
  void caveat(const std::string& sentence);

  // Adds the caveat for a log that one query engine wrote, once it has been read.
  void note_engine_log();

  // The times of the first and last event; nothing if there was none.
  struct Span {
    Timestamp first;
    Timestamp last;
  };
  const std::optional<Span>& span() const { return span_; }
  bool has_queries() const { return has_queries_; }
  bool assumed_utc() const { return times_.assumed_utc(); }
  bool assumed_seconds() const { return times_.assumed_seconds(); }

 private:
  void malformed(const InputError& error);
  void note_time(Timestamp time);
  Word kind_of(Action action) const { return query_kind_ + 1 + static_cast<Word>(action); }
  Word kind_with(const QuerySettings& settings);

  OpenLog* log_;
  EventStore* store_;
  TraceFacts* facts_;
  const Progress* progress_;
  TimeParser times_;
  Word query_kind_;  // The kinds of `write` follow it, then those that may add.
  absl::flat_hash_map<std::uint64_t, Word> kinds_by_settings_;
  absl::flat_hash_map<std::string, std::string> catalogs_;  // The first of each database.table.
  std::vector<TargetId> targets_;
  std::optional<Span> span_;
  std::int64_t rows_ = 0;
  bool has_queries_ = false;
  bool has_writes_ = false;
  bool any_malformed_ = false;
};

// Differs between any two settings that differ.
std::uint64_t digest_of(const QuerySettings& settings);

}  // namespace lakesim
