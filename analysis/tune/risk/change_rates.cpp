#include "analysis/tune/risk/change_rates.h"

namespace lakesim {
namespace {

// Sorts the changes to one table by tier and by harm.
class HarmSorter {
 public:
  HarmSorter(const Model& model, const ReaderSettings& reader, TableId id)
      : table_(model.workload.catalog().table(id)),
        format_(model.workload.format_of(table_)),
        rules_(&model.caches.front().rules_of(format_)[table_.group]),
        reader_(&reader) {}

  std::uint32_t group() const { return table_.group; }

  void add(PerTier<HarmRates>& rates, Action action, double per_second, bool is_known) const {
    if (format_ != TableFormat::hive) {
      add_commit(rates, action, per_second);
      return;
    }
    const bool is_of_partitions =
        action == Action::add_partition || action == Action::drop_partition;
    if (needs_snapshots(action) || (is_of_partitions && !table_.is_partitioned())) {
      return;
    }
    for (const Tier tier : kHiveTiers) {
      if (!supersedes(action, tier, table_.is_partitioned()) || is_invalidated(tier, action)) {
        continue;
      }
      HarmRates& harm = rates[tier];
      if (action == Action::drop_partition) {
        // With a fresh list of names, the query does not ask for the partition in any later tier.
        harm.failed_if_oldest_is_read += tier == Tier::partition_names ? per_second : 0;
      } else if (tier != Tier::files || action == Action::append_file) {
        harm.stale += per_second;
      } else if (action == Action::overwrite_in_place || action == Action::create_table) {
        add_overwrite(harm, per_second, is_known);
      } else {
        (reader_->ignore_missing_files ? harm.lost_rows : harm.failed) += per_second;
      }
    }
  }

 private:
  bool is_invalidated(Tier tier, Action action) const {
    const CachingRule& rule = (*rules_)[tier];
    return rule.invalidates_on(Invalidation::perfect) ||
           (rule.invalidates_on(Invalidation::events) && action != Action::overwrite_in_place);
  }

  // An old pointer gives a whole, older table, whatever the commit did.
  void add_commit(PerTier<HarmRates>& rates, Action action, double per_second) const {
    const Tier pointer = format_ == TableFormat::iceberg ? Tier::schema : Tier::files;
    if (action != Action::refresh_table && !is_invalidated(pointer, action)) {
      rates[pointer].stale += per_second;
    }
  }

  void add_overwrite(HarmRates& harm, double per_second, bool is_known) const {
    if (reader_->pins_listed(ChangeDetection::version_id)) {
      harm.stale += per_second;
      return;
    }
    const FileFormat format = table_.shape->layout.format;
    const bool is_detected = reader_->pins_listed(ChangeDetection::etag);
    const bool has_footer = format == FileFormat::parquet || format == FileFormat::orc;
    const bool fails = (is_detected || has_footer) && !reader_->ignore_corrupt_files;
    harm.failed += fails ? per_second : 0;
    // Parquet is only the default format, so a footer is not relied on to catch a known overwrite.
    harm.lost_rows += !fails || (is_known && !is_detected) ? per_second : 0;
  }

  Catalog::Table table_;
  TableFormat format_;
  const PerTier<CachingRule>* rules_;
  const ReaderSettings* reader_;
};

}  // namespace

BackgroundRates BackgroundRates::usual() {
  using enum Action;
  BackgroundRates rates{};
  for (const Action action : {alter_schema, add_partition, drop_partition, append_file,
                              overwrite_in_place, replace_files, move_partition, commit_snapshot}) {
    rates[action] = {1 / to_seconds(std::chrono::days(365))};
  }
  return rates;
}

TableChanges WorkloadChanges::of_table(const Model& model, const ReaderSettings& reader,
                                       TableId id) const {
  const HarmSorter sorter(model, reader, id);
  const auto logged = activity.tables.find(id);
  TableChanges changes{};
  for (const Action action : all_of<Action>()) {
    sorter.add(changes.background, action, background[action].per_second, false);
    if (logged != activity.tables.end()) {
      const auto& writes = logged->second.writes;
      // A table's first creation outdates nothing that was cached.
      const bool is_first = action == Action::create_table && writes[Action::drop_table] == 0;
      const double count = writes[action] - (is_first && writes[action] > 0 ? 1 : 0);
      sorter.add(changes.known, action, count / to_seconds(activity.length), true);
    }
  }
  for (const WriteStream* stream : model.workload.streams_writing(sorter.group())) {
    sorter.add(changes.known, stream->style.action, stream->schedule.mean_rate().per_second, true);
  }
  return changes;
}

}  // namespace lakesim
