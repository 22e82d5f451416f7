// Which writes are one commit.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <tuple>
#include <vector>

#include "workloads/logs/store/records.h"

namespace lakesim {

// Gives one number to the writes of one file and table that share an id within the query window.
class CommitNumbers {
 public:
  // Writes come in time order. The last flag of `goes_on` is this write's; the flag of the commit's
  // previous write is set.
  std::uint32_t number_of(const WriteRecord& write, std::uint32_t table, Duration window,
                          std::vector<bool>& goes_on) {
    while (!open_.empty() && write.time - open_.front().start > open_.front().window) {
      const auto entry = latest_.find(open_.front().key);
      if (entry != latest_.end() && entry->second == &open_.front()) {
        latest_.erase(entry);
      }
      open_.pop_front();
    }
    const Key key(write.file, table, write.commit);
    OpenCommit*& commit = latest_[key];
    if (commit == nullptr || write.time - commit->start > window) {
      commit = &open_.emplace_back(OpenCommit{key, write.time, window, ++commits_});
    } else {
      goes_on[commit->last_write] = true;
    }
    commit->last_write = goes_on.size() - 1;
    return commit->number;
  }

 private:
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
  struct OpenCommit {
    Key key;
    Timestamp start;
    Duration window;
    std::uint32_t number;
    std::size_t last_write = 0;
  };

  std::deque<OpenCommit> open_;
  absl::flat_hash_map<Key, OpenCommit*> latest_;
  std::uint32_t commits_ = 0;
};

}  // namespace lakesim
