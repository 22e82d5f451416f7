#include "workloads/logs/reconcile/reconcile.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "base/random.h"
#include "workloads/logs/log_sink.h"
#include "workloads/logs/pruning/partition_chooser.h"
#include "workloads/logs/reconcile/commit_numbers.h"
#include "workloads/logs/reconcile/log_caveats.h"
#include "workloads/logs/reconcile/period.h"
#include "workloads/logs/reconcile/read_grouper.h"
#include "workloads/logs/reconcile/repeats.h"
#include "workloads/logs/store/spooled_trace.h"

namespace lakesim {
namespace {

bool changes_rows(Action action) {
  return action == Action::append_file || action == Action::replace_files ||
         action == Action::drop_partition;
}

// A hash of a sequence of numbers. Only one multiplication of each step waits for the step before.
struct EventDigest {
  std::uint64_t bits = 0;

  void add(std::uint64_t number) {
    bits = (std::rotl(bits, 23) ^ scramble(number + RandomKey::kStep)) * RandomKey::kStep;
  }
};

class Reconciler {
 public:
  Reconciler(EventStore& store, std::span<const CatalogRow> catalog, SpooledTrace& trace)
      : store_(&store),
        trace_(&trace),
        facts_(&trace.known),
        tables_(resolve_tables(store.names.tables(), store.logs)),
        resolved_filters_(store, tables_.of_spelling, tables_.tables, catalog),
        targets_(resolve_targets(store.names, tables_)),
        target_tables_(targets_),
        reads_(target_tables_, tables_.tables.size()),
        table_states_(tables_.tables.size()),
        table_uses_(tables_.tables.size()),
        existence_(targets_.targets.size()),
        use_(targets_.targets.size()),
        chooser_(resolved_filters_, targets_, tables_.tables, existence_, use_),
        queries_may_repeat_(std::ranges::count(store.logs, true, &LogSummary::has_queries) > 1),
        repeated_queries_(store.logs),
        period_(store.logs) {
    resolved_filters_.match(targets_);
    trace.kinds = store.kinds;
    for (const QueryKind& kind : store.kinds) {
      const RandomKey settings{kind.settings ? digest_of(*kind.settings) : 0};
      kind_digests_.push_back(settings.with(facts_->streams[kind.stream].name).bits);
    }
    trace.addresses.reserve(targets_.targets.size());
    for (const ResolvedTargets::Target& target : targets_.targets) {
      trace.addresses.push_back({target.table});
    }
  }

  // The first pass, over the writes alone: whose they are, and which of them are repeats.
  void settle_writes() {
    const std::vector<LogSummary>& logs = store_->logs;
    for (std::size_t i = 0; i < store_->names.tables().size(); ++i) {
      if (store_->names.tables()[i].has_commit_objects) {
        table_states_[tables_.of_spelling[i]].has_commit_objects = true;
      }
    }
    // An engine's log may be in several files, of which some hold only writes.
    std::vector<bool> is_replayed;
    is_replayed.reserve(logs.size());
    for (const LogSummary& log : logs) {
      is_replayed.push_back(std::ranges::any_of(logs, [&](const LogSummary& other) {
        return other.has_queries && other.format == log.format;
      }));
    }
    const bool may_repeat = std::ranges::count(logs, true, &LogSummary::has_writes) > 1;
    RepeatedWrites repeats(logs, targets_, tables_.twin);
    const std::function<void(const WriteRecord&)> keep = [&](const WriteRecord& write) {
      if (may_repeat) {
        repeats.add(write);
      } else {
        store_->restore(write);
      }
    };
    store_->take_writes([&](WriteRecord write) {
      write.target = targets_.position[write.target];
      // A statement does not show its table's format, but another row may.
      if (write.origin == WriteOrigin::logging_engine && changes_rows(write.action) &&
          tables_.tables[table_of(write.target)].table_format > TableFormat::hive) {
        write.action = Action::commit_snapshot;
        write.filter = 0;
      }
      if (write.origin == WriteOrigin::logging_engine) {
        write.origin =
            is_replayed[write.file] ? WriteOrigin::replayed_engine : WriteOrigin::unknown;
      }
      const std::uint32_t table = table_of(write.target);
      if (write.is_guess && write.action == Action::alter_schema &&
          tables_.tables[table].table_format == TableFormat::iceberg) {
        write.action = Action::commit_snapshot;
      }
      if (write.is_object && write.action != Action::commit_snapshot &&
          table_states_[table].has_commit_objects) {
        return;  // A data file is invisible until the commit that names it.
      }
      if (write.filter != 0) {
        chooser_.choose(write, keep);
      } else {
        keep(write);
      }
    });
    repeats.drain([&](const WriteRecord& write) { store_->restore(write); });
  }

  // The second pass, over all the events in time order.
  void add(Timestamp time, Words record) {
    const Time at = time - facts_->start;
    if (PackedWrite::is_body(record)) {
      add_write(at, WriteRecord::unpacked(time, record));
    } else {
      add_query(at, record);
    }
  }

  void finish() {
    add_time_zone_caveat(store_->logs, *facts_);
    add_repeats_note(repeated_queries_count_, repeated_writes_, *facts_);
    add_unmatched_writes(tables_.tables, table_uses_, *facts_);
    chooser_.report(*facts_);
    add_partition_caveats(targets_.targets, use_, *facts_);
    facts_->period = period_.period(*facts_);
    label_partitions();
    number_tables();
    facts_->fingerprint = digest_.bits;
  }

 private:
  struct TableState {
    bool has_commit_objects = false;
    bool is_dropped = false;
  };

  std::uint32_t table_of(TargetId target) const { return target_tables_.table_of(target); }
  bool names_partition(TargetId target) const { return target_tables_.names_partition(target); }

  void add_write(Time at, WriteRecord write) {
    const bool changes_lake = write.action != Action::refresh_table;
    if (changes_lake) {
      period_.add_write(at, write.file);
    }
    if (write.is_repeat) {
      ++repeated_writes_;
      return;
    }
    const std::uint32_t position = table_of(write.target);
    LoggedTable& table = tables_.tables[position];
    TableState& state = table_states_[position];
    LoggedUse& use = table_uses_[position];
    if (has_no_effect(write, state)) {
      return;
    }
    if (write.action == Action::create_table || write.action == Action::drop_table) {
      state.is_dropped = write.action == Action::drop_table;
    }
    if (changes_lake && names_partition(write.target)) {
      follow_existence(write);
    }
    if (write.action == Action::create_table && !use.is_read && use.writes == 0) {
      table.exists_at_start = false;
    }
    if (write.action == Action::add_partition) {
      table.gains_partitions = true;
    } else if (needs_snapshots(write.action)) {
      table.has_snapshots = true;
    }
    trace_->commit_goes_on.push_back(false);
    if (!changes_lake) {
      write.commit = 0;
    } else if (write.commit != 0) {
      write.commit = commits_.number_of(write, position, store_->logs[write.file].query_window,
                                        trace_->commit_goes_on);
    }
    ++use.writes;
    ++facts_->writes[write.action];
    use_[write.target].written = true;
    facts_->last_event = at;
    trace_->append_write(at, write);
    digest_.add(at.count());
    digest_.add(std::uint64_t{write.commit} << 32 | write.target);
    digest_.add(write.size ? write.size->count : -1);
    digest_.add(static_cast<std::uint64_t>(write.action) << 8 |
                static_cast<std::uint64_t>(write.origin));
  }

  // Whether the write depends on a condition that does not hold. A table that no log has dropped is
  // taken to be there.
  bool has_no_effect(const WriteRecord& write, const TableState& table) const {
    if (!names_partition(write.target)) {
      return write.if_absent && !table.is_dropped;
    }
    return (write.if_absent && existence_[write.target] == Existence::present) ||
           (write.if_present && !chooser_.exists(write.target));
  }

  void follow_existence(WriteRecord& write) {
    Existence& existence = existence_[write.target];
    if (write.adds_if_new && existence != Existence::present &&
        (write.action == Action::append_file || write.action == Action::replace_files)) {
      write.action = Action::add_partition;
    }
    if (write.action == Action::add_partition && existence == Existence::unknown) {
      added_.push_back(write.target);
    }
    if (facts_->queries == 0) {
      std::int64_t& early = tables_.tables[table_of(write.target)].early_partitions;
      early += write.action == Action::add_partition && existence != Existence::present ? 1 : 0;
      early -= write.action == Action::drop_partition && existence != Existence::dropped ? 1 : 0;
    }
    existence = write.action == Action::drop_partition ? Existence::dropped : Existence::present;
  }

  void add_query(Time at, Words record) {
    const Word kind = record[0];
    const Word id = record[1];
    claims_.clear();
    unpack_reads(record.subspan(EventStore::kQueryHeadWords), [&](ReadClaim read) {
      read.target = targets_.position[read.target];
      if (read.evidence == ReadEvidence::found && existence_[read.target] == Existence::unknown) {
        existence_[read.target] = Existence::present;
      }
      claims_.push_back(read);
    });
    chooser_.choose(facts_->start + at, claims_);
    reads_.group_by_table(claims_);
    if (queries_may_repeat_ &&
        repeated_queries_.is_repeat(at, trace_->kinds[kind].file, reads_.signature(claims_, id),
                                    id != 0)) {
      ++repeated_queries_count_;
      return;
    }
    packed_.clear();
    for (ReadClaim& read : claims_) {
      table_uses_[table_of(read.target)].is_read = true;
      if (!takes_no_partition(read)) {
        // A read that is known to take the whole table calls for no caveat.
        use_[read.target].read |=
            names_partition(read.target) || read.evidence == ReadEvidence::asked;
      }
      // A replay tells only these two apart.
      read.evidence =
          takes_no_partition(read) ? ReadEvidence::matched_nothing : ReadEvidence::asked;
      pack_read(read, packed_);
    }
    ++facts_->queries;
    ++facts_->streams[trace_->kinds[kind].stream].queries;
    facts_->last_event = at;
    period_.add_query(at);
    trace_->append_query(at, kind, packed_);
    digest_.add(at.count() ^ kind_digests_[kind]);
    for (const Word word : packed_) {
      digest_.add(word);
    }
  }

  // Those that exist at the start come first, by name, and then the others as they are added.
  void label_partitions() {
    const auto label = [&](TargetId target) {
      auto& names = tables_.tables[table_of(target)].partition_names;
      trace_->addresses[target].label = static_cast<PartitionLabel>(names.size());
      names.emplace_back(targets_.targets[target].partition);
      digest_.add(target);
      digest_.add(hash_of_id(names.back()));
    };
    std::vector<bool> is_added(use_.size());
    for (const TargetId target : added_) {
      is_added[target] = true;
    }
    for (TargetId target = 0; target < use_.size(); ++target) {
      if (names_partition(target) && !is_added[target] &&
          (use_[target].read || use_[target].written || existence_[target] == Existence::present)) {
        label(target);
        ++tables_.tables[table_of(target)].initial_partitions;
      }
    }
    std::ranges::for_each(added_, label);
  }

  // A table is left out if all of its writes turned out to be another table's.
  void number_tables() {
    std::vector<std::uint32_t> numbers;
    for (std::size_t table = 0; table < table_states_.size(); ++table) {
      numbers.push_back(static_cast<std::uint32_t>(facts_->tables.size()));
      if (table_uses_[table].is_read || table_uses_[table].writes > 0) {
        LoggedTable& kept = facts_->tables.emplace_back(std::move(tables_.tables[table]));
        kept.writes = table_uses_[table].writes;
        kept.early_partitions = facts_->queries > 0 ? kept.early_partitions : 0;
        digest_.add(RandomKey{}
                        .with(kept.name)
                        .with(kept.table_format ? name_of(*kept.table_format) : "")
                        .with(kept.file_format ? name_of(*kept.file_format) : "")
                        .with(std::uint64_t{kept.is_partitioned})
                        .bits);
      }
    }
    for (TargetAddress& address : trace_->addresses) {
      address.table = numbers[address.table];
    }
  }

  EventStore* store_;
  SpooledTrace* trace_;
  TraceFacts* facts_;
  ResolvedTables tables_;
  ResolvedFilters resolved_filters_;
  ResolvedTargets targets_;
  TargetTables target_tables_;
  ReadGrouper reads_;
  std::vector<TableState> table_states_;
  std::vector<LoggedUse> table_uses_;
  std::vector<Existence> existence_;  // By target, as is the next.
  std::vector<TargetUse> use_;
  PartitionChooser chooser_;
  std::vector<TargetId> added_;  // The partitions that are first shown by being added, in order.
  bool queries_may_repeat_;
  RepeatedQueries repeated_queries_;
  std::int64_t repeated_queries_count_ = 0;
  std::int64_t repeated_writes_ = 0;
  CommitNumbers commits_;
  PeriodFinder period_;
  std::vector<std::uint64_t> kind_digests_;
  EventDigest digest_;

  // Of the query at hand:
  std::vector<ReadClaim> claims_;
  std::vector<Word> packed_;
};

}  // namespace

std::unique_ptr<Trace> reconcile(EventStore& store, TraceFacts facts,
                                 std::span<const CatalogRow> catalog, const Progress& progress) {
  auto trace = std::make_unique<SpooledTrace>();
  trace->known = std::move(facts);
  Reconciler reconciler(store, catalog, *trace);
  reconciler.settle_writes();
  std::int64_t done = 0;
  store.drain([&](Timestamp time, Words record) {
    reconciler.add(time, record);
    constexpr std::int64_t kRecordsPerReport = 1 << 16;
    if (++done % kRecordsPerReport == 0) {
      progress.report("sorting by time",
                      static_cast<double>(done) / static_cast<double>(store.parts_added()));
    }
  });
  reconciler.finish();
  return trace;
}

}  // namespace lakesim
