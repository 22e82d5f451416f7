#include "analysis/inspect/walk.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

namespace lakesim {
namespace {

// A table's partitions, oldest first. Each has an ordinal, which rises with the time at which it
// was added. They are listed only once they change.
//
// The oldest partitions may be `unnamed`: the catalog counts them, and no log names them. They
// have the highest labels, so an initial partition's ordinal is its label plus their number.
class WalkedTable {
 public:
  WalkedTable(std::uint32_t initial, std::uint32_t unnamed)
      : size_(initial), unnamed_(unnamed), next_ordinal_(initial), next_unnamed_(0 - unnamed) {}

  std::uint32_t size() const { return size_; }
  PartitionLabel operator[](std::uint32_t position) const {
    return list_ ? list_->partitions[position].label : position - unnamed_;
  }

  // How many partitions are newer than this one; the size if it is not there.
  std::uint32_t back_of(PartitionLabel label) const {
    if (!list_) {
      return label + unnamed_ < size_ ? size_ - 1 - (label + unnamed_) : size_;
    }
    const auto added = list_->added.find(label);
    const std::uint32_t ordinal = added != list_->added.end() ? added->second : label + unnamed_;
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
        list_->partitions.push_back({ordinal, ordinal - unnamed_});
      }
    }
    return *list_;
  }

  std::uint32_t size_;
  std::uint32_t unnamed_;
  std::uint32_t next_ordinal_;
  PartitionLabel next_unnamed_;  // Counts down from the top, clear of the log's labels.
  std::unique_ptr<List> list_;
};

WalkedTable table_at_start(const Catalog::Table& table) {
  const auto initial = static_cast<std::uint32_t>(table.shape->partitions);
  const bool is_named = table.logged != nullptr && !table.logged->partition_names.empty();
  return {initial, is_named ? initial - table.logged->initial_partitions : 0};
}

// Labels rise with age among the initial partitions, and nearly always among the later ones.
void locate_named(const WalkedTable& table, WalkedRead& read) {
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
  std::vector<std::unique_ptr<WalkedTable>> tables(workload.catalog().size());
  const auto table_of = [&](TableId id) -> WalkedTable& {
    if (!tables[id]) {
      tables[id] = std::make_unique<WalkedTable>(table_at_start(workload.catalog().table(id)));
    }
    return *tables[id];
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
      on_write({*event, event->partition ? table.back_of(*event->partition) : 0, table.size()});
      if (event->style->action == Action::drop_partition) {
        table.drop(event->partition);
      }
    }
    for (const TableRead& read : event->reads) {
      const WalkedTable& table = table_of(read.table);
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
      for (const auto [first, past] : stretches) {
        for (std::uint32_t position = first; position < past; ++position) {
          selected.push_back(table[position]);
        }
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
