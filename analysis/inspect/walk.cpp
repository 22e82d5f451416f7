#include "analysis/inspect/walk.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace lakesim {
namespace {

// A table's partitions, oldest first. They are listed only once they have changed.
class WalkedTable {
 public:
  explicit WalkedTable(std::uint32_t initial) : size_(initial) {}

  std::uint32_t size() const { return size_; }
  PartitionLabel operator[](std::uint32_t position) const {
    return changed_ ? labels_[position] : position;
  }

  // The size if it is not there.
  std::uint32_t back_of(PartitionLabel label) const {
    if (!changed_) {
      return label < size_ ? size_ - 1 - label : size_;
    }
    return std::find(labels_.rbegin(), labels_.rend(), label) - labels_.rbegin();
  }

  void add(std::optional<PartitionLabel> label) {
    if (!label || back_of(*label) == size_) {
      list().push_back(label ? *label : --next_unnamed_);
      ++size_;
    }
  }

  void drop(std::optional<PartitionLabel> label) {
    const std::uint32_t back = label ? back_of(*label) : size_ - 1;
    if (back < size_) {
      std::vector<PartitionLabel>& labels = list();
      labels.erase(labels.end() - 1 - back);
      --size_;
    }
  }

 private:
  std::vector<PartitionLabel>& list() {
    if (!std::exchange(changed_, true)) {
      labels_.resize(size_);
      std::iota(labels_.begin(), labels_.end(), 0);
    }
    return labels_;
  }

  std::uint32_t size_;
  PartitionLabel next_unnamed_ = 0;  // Counts down from the top, clear of the log's labels.
  bool changed_ = false;
  std::vector<PartitionLabel> labels_;
};

}  // namespace

std::uint32_t initial_partitions(const Catalog& catalog, TableId table) {
  const Catalog::Table entry = catalog.table(table);
  const bool named = entry.logged != nullptr && !entry.logged->partition_names.empty();
  return named ? entry.logged->initial_partitions : entry.shape->partitions;
}

void walk_workload(const Workload& workload, RandomKey key, Time end,
                   const std::function<void(const WalkedRead&)>& on_read,
                   const std::function<void(const WalkedWrite&)>& on_write) {
  absl::flat_hash_map<TableId, WalkedTable> tables;
  const auto table_of = [&](TableId id) -> WalkedTable& {
    const auto known = tables.find(id);
    return known != tables.end()
               ? known->second
               : tables.emplace(id, initial_partitions(workload.catalog(), id)).first->second;
  };
  std::vector<Stretch> stretches;
  std::vector<PartitionLabel> selected;
  const auto source = workload.events(key);
  for (const Event* event = source->next(); event != nullptr && event->at <= end;
       event = source->next()) {
    if (event->is_write()) {
      WalkedTable& table = table_of(event->table);
      if (event->style->action == Action::add_partition) {
        table.add(event->partition);
      }
      if (on_write) {
        on_write({*event, event->partition ? table.back_of(*event->partition) : 0});
      }
      if (event->style->action == Action::drop_partition) {
        table.drop(event->partition);
      }
    }
    for (const TableRead& read : event->reads) {
      const WalkedTable& table = table_of(read.table);
      selected.clear();
      if (read.named.empty()) {
        read.select->choose(table.size(), event->key.with(read.table), stretches);
        for (const auto [first, past] : stretches) {
          for (std::uint32_t position = first; position < past; ++position) {
            selected.push_back(table[position]);
          }
        }
      }
      on_read({event->at, read.table,
               read.named.empty() ? std::span<const PartitionLabel>(selected) : read.named,
               table.size(), &read == event->reads.data()});
    }
  }
}

}  // namespace lakesim
