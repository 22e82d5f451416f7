#include "workloads/logs/reconcile/read_grouper.h"

#include <algorithm>

#include "base/random.h"

namespace lakesim {

void ReadGrouper::group_by_table(std::vector<ReadClaim>& reads) {
  if (reads.size() < 2) {
    return;
  }
  const std::uint64_t first_turn = ++turns_;
  ordered_.clear();
  filters_.clear();
  for (const ReadClaim& read : reads) {
    std::uint64_t& turn = table_turns_[targets_->table_of(read.target)];
    turn = turn < first_turn ? ++turns_ : turn;
    ordered_.push_back({turn, {read.target, read.evidence}});
    if (read.filter != 0) {
      filters_.emplace_back(turn, read.filter);
    }
  }
  const auto rank = [](const OrderedRead& each) {
    return std::pair(each.turn,
                     std::uint64_t{takes_no_partition(each.read)} << 32 | each.read.target);
  };
  if (!std::ranges::is_sorted(ordered_, {}, rank)) {
    std::ranges::sort(ordered_, {}, rank);
  }
  drop_covered_reads();
  join_filters();
  reads.resize(ordered_.size());
  std::ranges::transform(ordered_, reads.begin(), &OrderedRead::read);
}

void ReadGrouper::drop_covered_reads() {
  const auto is_covered = [&](const OrderedRead& kept, const OrderedRead& next) {
    return kept.turn == next.turn &&
           (kept.read.target == next.read.target || takes_no_partition(next.read) ||
            !targets_->names_partition(kept.read.target));
  };
  std::size_t kept = 0;
  for (std::size_t next = 1; next < ordered_.size(); ++next) {
    if (!is_covered(ordered_[kept], ordered_[next])) {
      ordered_[++kept] = ordered_[next];
    }
  }
  ordered_.resize(kept + 1);
}

void ReadGrouper::join_filters() {
  std::ranges::sort(filters_);
  filters_.erase(std::unique(filters_.begin(), filters_.end()), filters_.end());
  for (const auto& [turn, filter] : filters_) {
    Word& joint = std::ranges::lower_bound(ordered_, turn, {}, &OrderedRead::turn)->read.filter;
    joint = joint == 0 ? filter : low_word(RandomKey{joint}.with(filter).bits >> 33) | 1;
  }
}

std::uint64_t ReadGrouper::signature(std::span<const ReadClaim> reads, Word id) const {
  std::uint64_t sum = RandomKey{}.with(id).bits;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    const std::uint32_t table = targets_->table_of(reads[i].target);
    if (id == 0 || i == 0 || table != targets_->table_of(reads[i - 1].target)) {
      sum += RandomKey{1}.with(id == 0 ? reads[i].target : table).bits;
    }
  }
  return sum;
}

}  // namespace lakesim
