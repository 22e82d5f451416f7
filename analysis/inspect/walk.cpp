#include "analysis/inspect/walk.h"

#include <memory>
#include <vector>

namespace lakesim {
namespace {

WalkedPartitions table_at_start(const Catalog::Table& table) {
  const auto initial = static_cast<std::uint32_t>(table.shape->partitions);
  const bool is_named = table.logged != nullptr && !table.logged->partition_names.empty();
  return {initial, is_named ? initial - table.logged->initial_partitions : 0};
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
      on_write({*event, table});
      if (event->style->action == Action::drop_partition) {
        table.drop(event->partition);
      }
    }
    for (const TableRead& read : event->reads) {
      const WalkedPartitions& table = table_of(read.table);
      selected.clear();
      if (read.named.empty()) {
        read.select->choose(table.size(), event->key.with(read.table), stretches);
        for (const Stretch positions : stretches) {
          table.list(positions, selected);
        }
      }
      on_read({.at = event->at,
               .table = read.table,
               .stream = event->stream,
               .starts_query = &read == event->reads.data(),
               .partitions =
                   read.named.empty() ? std::span<const PartitionLabel>(selected) : read.named,
               .is_oldest_first = read.named.empty(),
               .all_partitions = &table});
    }
  }
}

}  // namespace lakesim
