#include "analysis/inspect/reuse.h"

#include <algorithm>

namespace lakesim {

void ReuseMeter::add(const WalkedRead& read) {
  add(tables_, read.table, read.at);
  for (const PartitionLabel label : read.partitions) {
    add(partitions_, std::uint64_t{read.table} << 32 | label, read.at);
  }
}

void ReuseMeter::add(Level& level, std::uint64_t key, Time at) {
  const auto [entry, is_new] = level.keys.try_emplace(key, Key{-kNever});
  auto& [last, expiries] = entry->second;
  Reuse& sums = level.sums;
  sums.lookups += 1;
  if (!is_new && expiries == nullptr) {
    expiries = &expiries_.emplace_back();
    std::ranges::transform(kProbeTtls, expiries->begin(),
                           [&](Duration ttl) { return entry->second.last + ttl; });
  }
  for (std::size_t probe = 0; probe < kProbeTtls.size(); ++probe) {
    const Duration ttl = kProbeTtls[probe];
    // This is the key's first use in the windows that end within this stretch.
    const Duration first_in = std::min(at + ttl, span_) - std::max({at, last + ttl, ttl});
    sums.working_set[probe] += static_cast<double>(std::max(first_in, Duration()).count());
    if (!is_new) {
      const bool hit = at < (*expiries)[probe];
      (*expiries)[probe] = hit ? (*expiries)[probe] : at + ttl;
      sums.hits[probe] += hit ? 1 : 0;
      sums.reused[probe] += at - last < ttl ? 1 : 0;
    }
  }
  last = at;
}

ReuseByLevel ReuseMeter::result() const {
  const auto finished = [&](const Level& level) {
    Reuse reuse = level.sums;
    for (std::size_t probe = 0; probe < kProbeTtls.size(); ++probe) {
      const Duration ends = span_ - kProbeTtls[probe];
      reuse.working_set[probe] = ends > Duration()
                                     ? reuse.working_set[probe] / static_cast<double>(ends.count())
                                     : static_cast<double>(level.keys.size());
    }
    return reuse;
  };
  return {finished(tables_), finished(partitions_)};
}

}  // namespace lakesim
