// Greedy-Dual-Size-Frequency (Cherkasova, HP Labs report HPL-98-69, 1998), with every miss costing
// the same.
//
// An entry's priority is its uses divided by its size, plus the value that a clock had at its last
// use. The entry with the lowest priority is evicted, and the clock moves up to that priority, so
// entries that are no longer used fall behind. Ties go to the least recently used entry.
//
// A hit only raises a priority, so it leaves the heap alone. A record whose priority is out of date
// is corrected when it reaches the top.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <tuple>
#include <vector>

#include "base/big_vector.h"
#include "policies/eviction.h"

namespace lakesim {

class Gdsf : public EvictionDefaults {
 public:
  void grow_to(std::size_t count) { entries_.resize(std::max(count, entries_.size())); }
  void prefetch(KeyId key) const { prefetch_item(entries_[key]); }

  void insert(KeyId key, Cost cost) {
    entries_[key].uses = 0;
    ++held_;
    hit(key);
    resize(key, cost);
  }

  void hit(KeyId key) {
    Entry& entry = entries_[key];
    ++entry.uses;
    entry.clock = clock_;
    entry.last_use = ++uses_so_far_;
  }

  void resize(KeyId key, Cost cost) {
    entries_[key].size = static_cast<double>(std::max<Cost>(cost, 1));
    add_record(key);
    if (heap_.size() > 2 * held_) {
      std::erase_if(heap_, [&](const Record& record) { return !is_live(record); });
      std::ranges::make_heap(heap_, std::greater());
    }
  }

  void erase(KeyId key) {
    ++entries_[key].version;
    --held_;
  }

  KeyId victim() {
    for (;;) {
      std::ranges::pop_heap(heap_, std::greater());
      const Record record = heap_.back();
      heap_.pop_back();
      if (!is_live(record)) {
        continue;
      }
      if (record.last_use == entries_[record.key].last_use) {
        clock_ = std::max(clock_, record.priority);
        erase(record.key);
        return record.key;
      }
      add_record(record.key);
    }
  }

 private:
  struct Entry {
    double clock = 0;
    double size = 1;
    double uses = 0;
    std::uint64_t last_use = 0;
    std::uint32_t version = 0;  // Of the entry's one live record.
  };

  struct Record {
    double priority;
    std::uint64_t last_use;
    KeyId key;
    std::uint32_t version;

    bool operator>(const Record& other) const {
      return std::tie(priority, last_use) > std::tie(other.priority, other.last_use);
    }
  };

  bool is_live(const Record& record) const {
    return record.version == entries_[record.key].version;
  }

  void add_record(KeyId key) {
    Entry& entry = entries_[key];
    heap_.push_back({entry.clock + entry.uses / entry.size, entry.last_use, key, ++entry.version});
    std::ranges::push_heap(heap_, std::greater());
  }

  BigVector<Entry> entries_;
  std::vector<Record> heap_;
  std::size_t held_ = 0;
  std::uint64_t uses_so_far_ = 0;
  double clock_ = 0;
};

}  // namespace lakesim
