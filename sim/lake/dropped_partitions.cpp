#include "sim/lake/dropped_partitions.h"

#include <algorithm>
#include <utility>

namespace lakesim {

void DroppedPartitions::add_outdated_names(LakeKey table, Ref<Names> names) {
  outdated_.push_back({table, std::move(names)});
  if (outdated_.size() > next_release_at_) {
    release_unused_names();
  }
}

void DroppedPartitions::release_unused_names() {
  std::erase_if(outdated_, [](const Outdated& each) { return each.names->use_count() == 1; });
  next_release_at_ = 2 * outdated_.size() + kFewestToSearch;
}

// Only a list that was made before the partition was dropped, and after it was added, can have it.
bool DroppedPartitions::may_be_listed(const Dropped& partition) const {
  const auto after = std::ranges::partition_point(outdated_, [&](const Outdated& each) {
    return std::pair(each.table, each.names->born) <= std::pair(partition.table, partition.at);
  });
  return after != outdated_.begin() && after[-1].table == partition.table &&
         partition.ordinal < after[-1].names->next_ordinal;
}

std::vector<DroppedPartitions::Dropped> DroppedPartitions::search(
    const std::function<bool(const Dropped&)>& is_in_use) {
  release_unused_names();
  std::ranges::stable_sort(outdated_, {}, &Outdated::table);
  const auto out_of_reach = std::ranges::partition(
      dropped_, [&](const Dropped& each) { return may_be_listed(each) || is_in_use(each); });
  std::vector<Dropped> found(out_of_reach.begin(), out_of_reach.end());
  dropped_.erase(out_of_reach.begin(), out_of_reach.end());
  next_search_at_ = 2 * dropped_.size() + outdated_.size() + kFewestToSearch;
  return found;
}

const Names* DroppedPartitions::oldest_outdated_names(LakeKey table) const {
  const auto oldest = std::ranges::lower_bound(outdated_, table, {}, &Outdated::table);
  return oldest != outdated_.end() && oldest->table == table ? oldest->names.get() : nullptr;
}

}  // namespace lakesim
