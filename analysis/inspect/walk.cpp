#include "analysis/inspect/walk.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

namespace lakesim {
namespace {

// A table's partitions, oldest first. Each has an ordinal, which rises with the time at which it
// was added; an initial partition's ordinal is its label. They are listed only once they change.
class WalkedTable {
 public:
  explicit WalkedTable(std::uint32_t initial) : size_(initial), next_ordinal_(initial) {}

  std::uint32_t size() const { return size_; }
  PartitionLabel operator[](std::uint32_t position) const {
    return list_ ? list_->partitions[position].label : position;
  }

  // How many partitions are newer than this one; the size if it is not there.
  std::uint32_t back_of(PartitionLabel label) const {
    if (!list_) {
      return label < size_ ? size_ - 1 - label : size_;
    }
    const auto added = list_->added.find(label);
    const std::uint32_t ordinal = added != list_->added.end() ? added->second : label;
    const auto found =
        std::ranges::lower_bound(list_->partitions, ordinal, {}, &Partition::ordinal);
    const auto end = list_->partitions.end();
    return found != end && found->label == label ? static_cast<std::uint32_t>(end - found - 1)
                                                 : size_;
  }

  void add(std::optional<PartitionLabel> label) {
    if (label && back_of(*label) < size_) {
      return;
    }
    if (label) {
      list().added[*label] = next_ordinal_;
    }
    list().partitions.push_back({next_ordinal_++, label ? *label : --next_unnamed_});
    ++size_;
  }

  void drop(std::optional<PartitionLabel> label) {
    const std::uint32_t back = label ? back_of(*label) : size_ - 1;
    if (back < size_) {
      std::deque<Partition>& partitions = list().partitions;
      partitions.erase(partitions.end() - 1 - back);
      --size_;
    }
  }

 private:
  struct Partition {
    std::uint32_t ordinal;
    PartitionLabel label;
  };
  struct List {
    std::deque<Partition> partitions;  // The oldest are the ones that are dropped.
    absl::flat_hash_map<PartitionLabel, std::uint32_t> added;  // The latest ordinal of each.
  };

  List& list() {
    if (!list_) {
      list_ = std::make_unique<List>();
      for (std::uint32_t ordinal = 0; ordinal < size_; ++ordinal) {
        list_->partitions.push_back({ordinal, ordinal});
      }
    }
    return *list_;
  }

  std::uint32_t size_;
  std::uint32_t next_ordinal_;
  PartitionLabel next_unnamed_ = 0;  // Counts down from the top, clear of the log's labels.
  std::unique_ptr<List> list_;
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
