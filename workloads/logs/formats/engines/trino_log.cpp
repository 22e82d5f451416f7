// The completed queries of Trino and Presto.
//
// An event lists the tables and partitions that the engine read and wrote, but not what it asked
// for, nor what it did to metadata alone. Those come from the statement's text.
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "io/json_input.h"
#include "workloads/logs/formats/database_export.h"
#include "workloads/logs/formats/engines/trino_event.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {
namespace {

bool is_same_trino_table(const TableName& one, const TableName& other) {
  return one.table == other.table && names_agree(one.database, other.database) &&
         names_agree(one.catalog, other.catalog);
}

class TrinoReader {
 public:
  explicit TrinoReader(LogSink& sink) : sink_(sink) {}

  RowFate take(const TrinoEvent& event) {
    event_ = event;
    const Timestamp start = event_.created.empty() ? time_in_id() : sink_.time(event_.created);
    const Timestamp end = event_.ended.empty() ? start : sink_.time(event_.ended);
    statement_ =
        &sql_.parse(event_.sql, sink_.local_time(start, event_.time_zone), event_.prepared_sql);
    uses_.clear();
    reads_hive_partitions_ = false;
    event_.inputs.each_item([&](JsonValue input) { read_input(tables_.parse(input)); });
    const auto output = event_.output ? std::optional(tables_.parse(event_.output)) : std::nullopt;
    const bool overwrites = output && session_overwrites();

    if (output) {
      learn_from(*output);
    }
    match_scans();
    const bool has_reads = claim_reads(start);
    if (has_reads && !has_failed()) {
      record_times();
    }
    const bool has_writes = !has_failed() && claim_writes(end, output, overwrites);
    return has_reads || has_writes ? kUsed : reason_to_skip(*statement_, has_failed());
  }

 private:
  // What the rows so far have shown about a catalog.
  struct CatalogFacts {
    std::optional<bool> is_lake;
    std::optional<TableFormat> table_format;
    bool mixes_formats = false;
  };

  // A table that the current query read, or named.
  struct TableUse {
    FullTableName name;
    std::optional<TargetId> target;  // Unless it is not of the lake.
    bool is_input = false;
    bool is_read_whole = false;  // An input listed no partitions.
    absl::InlinedVector<TargetId, 8> partitions;
    TableScans scans;
    std::size_t position = ~std::size_t{0};  // Of its first scan.
  };

  bool has_failed() const { return event_.state == "FAILED"; }

  // An id starts with the query's creation in UTC: 20240301_120000_00001_abcde.
  Timestamp time_in_id() {
    const std::string_view id = event_.id;
    if (id.size() < 15 || id[8] != '_') {
      throw InputError("has no createTime, and no query id that starts with a time");
    }
    return sink_.time(std::string(id.substr(0, 8)).append("T").append(id.substr(9, 6)) + "Z");
  }

  bool session_overwrites() const {
    bool overwrites = false;
    event_.session_properties.each_member([&](std::string_view name, JsonValue value) {
      overwrites |= name.ends_with("insert_existing_partitions_behavior") &&
                    folded_name(value.text()) == "overwrite";
    });
    return overwrites;
  }

  CatalogFacts& facts_of(std::string_view catalog) {
    return catalogs_[absl::string_view(catalog.data(), catalog.size())];
  }

  void learn_from(const TrinoTableInfo& info) {
    if (!info.is_lake) {
      return;
    }
    CatalogFacts& facts = facts_of(info.name.catalog);
    facts.is_lake = facts.is_lake.value_or(false) || *info.is_lake;
    if (const auto format = info.traits.table_format) {
      facts.mixes_formats = facts.mixes_formats || facts.table_format.value_or(*format) != *format;
      facts.table_format = format;
    }
  }

  std::optional<TargetId> target_in_lake(const TableName& name) {
    const std::optional<bool> is_lake = facts_of(name.catalog).is_lake;
    const bool is_kept =
        sink_.keeps_catalog(name.catalog, is_lake ? *is_lake : may_be_lake_catalog(name.catalog));
    return is_kept && name.database != "information_schema" ? std::optional(sink_.target(name))
                                                            : std::nullopt;
  }

  FullTableName full_name(SqlName name) const {
    name.table = name.table.substr(0, name.table.find('$', 1));
    return {name, event_.catalog.empty() ? usual_catalog_ : event_.catalog, event_.schema};
  }

  // The MySQL listener's table may be exported without the session's catalog.
  void note_catalog_of(const SqlName& written, std::string_view catalog) {
    if (written.catalog.empty() && event_.catalog.empty()) {
      usual_catalog_ = catalog;
    }
  }

  TableUse& use_of(const FullTableName& name) {
    const auto known = std::ranges::find(uses_, name, &TableUse::name);
    return known != uses_.end() ? *known
                                : uses_.emplace_back(TableUse{name, target_in_lake(name.view())});
  }

  void read_input(const TrinoTableInfo& info) {
    learn_from(info);
    TableUse& use = use_of({{info.name.catalog, info.name.database, info.name.table}, "", ""});
    if (!use.target || info.is_system_view) {
      return;
    }
    sink_.describe(*use.target, info.traits);
    use.is_input = true;
    reads_hive_partitions_ =
        info.traits.table_format == TableFormat::hive && info.traits.is_partitioned;
    if (!info.partitions || info.partitions->empty()) {
      use.is_read_whole = true;
      return;
    }
    for (const std::string_view partition : *info.partitions) {
      use.partitions.push_back(sink_.target(use.name.view(), partition));
    }
    use.is_read_whole = use.is_read_whole || info.is_cut_short;
  }

  // Whether the query got far enough to look up the tables that its text names.
  bool looked_up_tables() const {
    return !has_failed() || event_.analysed_tables.size() > 0 ||
           event_.error.starts_with("HIVE_") || event_.error == "COLUMN_NOT_FOUND";
  }

  void match_scans() {
    const std::size_t inputs = uses_.size();
    for (std::size_t position = 0; position < statement_->scans.size(); ++position) {
      const SqlScan& scan = statement_->scans[position];
      const FullTableName name = full_name(scan.table);
      const auto find_input = [&](std::string_view catalog) {
        return std::find_if(uses_.begin(), uses_.begin() + inputs, [&](const TableUse& use) {
          return is_same_trino_table(use.name.view(), {catalog, name.database, name.table});
        });
      };
      // A Hive catalog may redirect a table to an Iceberg or Delta catalog, which the input names.
      auto input = find_input(name.catalog);
      const bool is_redirected = input == uses_.begin() + inputs;
      input = is_redirected ? find_input("") : input;
      const bool is_input = input != uses_.begin() + inputs;
      if (!is_input && !looked_up_tables()) {
        continue;
      }
      if (is_input) {
        note_catalog_of(scan.table, input->name.catalog);
      }
      TableUse& use = is_input ? *input : use_of(name);
      use.scans.add(scan.filter);
      use.position = std::min(use.position, position);
    }
    // Trino looks tables up in the order of the text, and lists its inputs in no order.
    if (!std::ranges::is_sorted(uses_, {}, &TableUse::position)) {
      std::ranges::stable_sort(uses_, {}, &TableUse::position);
    }
  }

  bool claim_reads(Timestamp start) {
    reads_.clear();
    for (TableUse& use : uses_) {
      if (!use.target) {
        continue;
      }
      // The condition of an UPDATE or of `EXECUTE optimize` is that of the table's scan.
      for (const SqlChange& change : statement_->changes) {
        if (change.filter && is_same_trino_table(full_name(change.table).view(), use.name.view())) {
          use.scans.add(*change.filter);
        }
      }
      const std::uint32_t filter = use.scans.filter(
          sink_, *use.target, use.is_read_whole ? FilterUse::selects : FilterUse::describes);
      if (use.is_read_whole) {
        reads_.push_back({*use.target, ReadEvidence::asked, filter});
      } else if (!use.is_input) {
        const bool planned = statement_->kind != StatementKind::inspection && !has_failed();
        reads_.push_back({*use.target,
                          planned ? ReadEvidence::matched_nothing : ReadEvidence::inspected,
                          filter});
      }
      for (const TargetId partition : use.partitions) {
        reads_.push_back({partition, ReadEvidence::found, filter});
      }
    }
    if (!reads_.empty()) {
      sink_.query({.time = start, .reads = reads_, .id = event_.id, .stream = event_.stream});
    }
    return !reads_.empty();
  }

  void record_times() {
    if (!event_.analysis_time || !event_.planning_time) {
      return;
    }
    LoggedTimes& times = sink_.logged_times();
    times.planning.add(from_seconds(*event_.analysis_time + *event_.planning_time));
    // The planner asks for the partition names of a lone table, and for nothing else.
    if (event_.planning_cpu_time && reads_hive_partitions_ && uses_.size() == 1 &&
        statement_->kind == StatementKind::query && statement_->scans.size() == 1) {
      times.planning_waits.add(
          from_seconds(std::max(0.0, *event_.planning_time - *event_.planning_cpu_time)));
    }
  }

  bool claim_writes(Timestamp end, const std::optional<TrinoTableInfo>& output, bool overwrites) {
    std::vector<SqlChange> changes = statement_->changes;
    if (statement_->kind == StatementKind::not_understood && output) {
      // The listener may leave the text out. Its own word for the statement is then enough.
      if (event_.query_type != "INSERT" || !event_.sql.empty()) {
        sink_.caveat(
            "Some statements that wrote to a table were not understood, and their writes are left "
            "out.");
        return false;
      }
      changes.push_back({.action = Action::append_file});
    }
    bool any = false;
    for (SqlChange& change : changes) {
      if (output) {
        note_catalog_of(change.table, output->name.catalog);
      }
      const FullTableName name =
          output ? FullTableName({output->name.catalog, output->name.database, output->name.table},
                                 "", "")
                 : full_name(change.table);
      if (!target_in_lake(name.view())) {
        continue;
      }
      if (change.action == Action::append_file && overwrites) {
        change.action = Action::replace_files;
      }
      any = claim_write(change, {.time = end, .id = event_.id}, name.view(),
                        output ? &*output : nullptr) ||
            any;
    }
    return any;
  }

  // Nothing if neither this row nor an earlier one, nor the catalog's name, shows the format.
  std::optional<TableFormat> format_of(const TableName& name, const TrinoTableInfo* output) {
    if (output != nullptr && output->traits.table_format) {
      return output->traits.table_format;
    }
    const CatalogFacts& facts = facts_of(name.catalog);
    if (facts.mixes_formats) {
      return std::nullopt;
    }
    return facts.table_format ? facts.table_format : table_format_in_name(name.catalog);
  }

  bool claim_write(SqlChange change, WriteClaim claim, const TableName& name,
                   const TrinoTableInfo* output) {
    const auto target = [&](std::string_view partition) { return sink_.target(name, partition); };
    const auto format = format_of(name, output);
    const bool has_commits = format.value_or(TableFormat::hive) != TableFormat::hive;
    const bool writes_files =
        change.action == Action::append_file || change.action == Action::replace_files;
    const bool lists_writes = output != nullptr && output->partitions;
    if (writes_files && lists_writes && output->partitions->empty()) {
      return false;  // It wrote no rows.
    }
    if (has_commits) {
      sink_.describe(target(""), {.table_format = format});
      change = writes_files ? SqlChange{.action = Action::commit_snapshot} : change;
    } else if (change.deletes_rows && uses_.empty()) {
      // Without reading a row, Hive's connector can only drop the partitions that the filter
      // passes.
      change.action = Action::drop_partition;
      change.partition_columns = columns_in_filter(change.filter.value_or(""));
    }
    if (has_commits || !lists_writes || !writes_files) {
      claim_change(sink_, change, claim, target);
    }
    if (has_commits || !lists_writes || change.action == Action::drop_table) {
      return true;
    }
    for (const std::string_view partition : *output->partitions) {
      if (writes_files || !partition.empty()) {
        claim_change(sink_,
                     {.action = writes_files ? change.action : Action::add_partition,
                      .partition = std::string(partition)},
                     claim, target);
      }
    }
    return true;
  }

  LogSink& sink_;
  TrinoTableParser tables_;
  SqlParser sql_{SqlDialect::trino};
  absl::flat_hash_map<std::string, CatalogFacts> catalogs_;
  std::string usual_catalog_;

  // Of the current row:
  TrinoEvent event_;
  const SqlStatement* statement_ = nullptr;
  std::vector<TableUse> uses_;
  bool reads_hive_partitions_ = false;  // Its last input is a partitioned Hive table.
  std::vector<ReadClaim> reads_;
};

void read_trino_log(OpenLog& log, LogSink& sink) {
  TrinoReader reader(sink);
  TrinoEventParser events;
  do {
    if (TrinoEventParser::has_json_events(log)) {
      JsonRecords records(log.input);
      sink.each_row(records, [&] {
        const std::optional<TrinoEvent> event = events.from_json(records.text());
        return event ? reader.take(*event) : "not a completed query";
      });
    } else {
      const auto rows = log.rows(TrinoEventParser::table_columns(), exported_tab_style(log.input));
      sink.each_row(*rows, [&] { return reader.take(events.from_table(*rows)); });
    }
  } while (sink.next_file());
  sink.note_engine_log();
}

}  // namespace

LogFormat trino_log_format() {
  return {
      .name = "trino",
      .help = "completed-query events of Trino or Presto, as JSON or the MySQL listener's table",
      .recognises = TrinoEventParser::recognises,
      .read = read_trino_log,
      .files_may_overlap = true};
}

}  // namespace lakesim
