#include "analysis/inspect/walk.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "analysis/inspect/walked_partitions.h"

namespace lakesim {
namespace {

WalkedPartitions table_at_start(const Catalog::Table& table) {
  const auto initial = static_cast<std::uint32_t>(table.shape->partitions);
  const bool is_named = table.logged != nullptr && !table.logged->partition_names.empty();
  return {initial, is_named ? initial - table.logged->initial_partitions : 0};
}

// Newer partitions nearly always have higher labels, so only the two extremes are looked up.
void locate_named(const WalkedPartitions& table, WalkedRead& read) {
  const auto [lowest, highest] = std::ranges::minmax(read.partitions);
  const auto back_or_zero = [&](PartitionLabel label) {
    const std::uint32_t back = table.back_of(label);
    return back < table.size() ? back : 0;
  };
  const std::uint32_t first = back_or_zero(highest);
  const std::uint32_t second = lowest == highest ? first : back_or_zero(lowest);
  read.back = std::min(first, second);
  read.reach = std::max(first, second) - read.back + 1;
}

}  // namespace

void walk_workload(const Workload& workload, RandomKey key, Time end,
                   const std::function<void(const WalkedRead&)>& on_read,
                   const std::function<void(const WalkedWrite&)>& on_write) {
  std::vector<std::unique_ptr<WalkedPartitions>> tables(workload.catalog().size());
  const auto table_of = [&](TableId id) -> WalkedPartitions& {
    if (!tables[id]) {
      tables[id] = std::make_unique<WalkedPartitions>(table_at_start(workload.catalog().table(id)));
    }
    return *tables[id];
  };
  std::vector<Stretch> stretches;
  std::vector<PartitionLabel> selected;
  const auto source = workload.events(key);
  for (const Event* event = source->next(); event != nullptr && event->at <= end;
       event = source->next()) {
    if (event->is_write()) {
      WalkedPartitions& table = table_of(event->table);
      if (event->style->action == Action::add_partition) {
        table.add(event->partition);
      }
      on_write({*event, event->partition ? table.back_of(*event->partition) : 0, table.size()});
      if (event->style->action == Action::drop_partition) {
        table.drop(event->partition);
      }
    }
    for (const TableRead& read : event->reads) {
      const WalkedPartitions& table = table_of(read.table);
      WalkedRead walked{.at = event->at,
                        .table = read.table,
                        .stream = event->stream,
                        .starts_query = &read == event->reads.data(),
                        .partitions = read.named,
                        .partitions_in_table = table.size()};
      if (!read.named.empty()) {
        locate_named(table, walked);
        on_read(walked);
        continue;
      }
      selected.clear();
      read.select->choose(table.size(), event->key.with(read.table), stretches);
      for (const Stretch positions : stretches) {
        table.list(positions, selected);
      }
      if (!stretches.empty()) {
        walked.back = table.size() - stretches.back().end;
        walked.reach = stretches.back().end - stretches.front().begin;
      }
      walked.partitions = selected;
      on_read(walked);
    }
  }
}

}  // namespace lakesim
