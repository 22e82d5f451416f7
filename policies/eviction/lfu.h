// Least frequently used, in constant time (Shah, Mitra and Matani, 2010). An entry's count starts
// again when it leaves, and ties go by least recent use.
//
// Invariant: the entries are in one list in the order of eviction. Those with one count lie
// together, and form a run.
#pragma once

#include <cstdint>
#include <vector>

#include "policies/eviction.h"
#include "policies/key_lists.h"

namespace lakesim {

class Lfu : public EvictionDefaults {
 public:
  void grow_to(std::size_t count) { run_of_.grow_to(count); }
  void prefetch(KeyId key) const { run_of_.prefetch(key); }
  KeyId likely_victim() const { return run_of_.front(); }

  void insert(KeyId key, Cost /*cost*/) { join(key, kEnd, 1); }

  void hit(KeyId key) {
    Run& run = runs_[run_of_[key]];
    const std::int64_t uses = run.uses + 1;
    if (run.size == 1 && runs_[run_of_[run_of_.next(key)]].uses != uses) {
      run.uses = uses;
      return;
    }
    const KeyId place = run.last == key ? run_of_.previous(key) : run.last;
    erase(key);
    join(key, place, uses);
  }

  void erase(KeyId key) {
    Run& run = runs_[run_of_[key]];
    if (--run.size == 0) {
      spare_runs_.push_back(run_of_[key]);
    }
    run.last = run.last == key ? run_of_.previous(key) : run.last;
    run_of_.remove(key);
  }

  KeyId victim() {
    const KeyId key = run_of_.front();
    erase(key);
    return key;
  }

 private:
  using RunId = std::uint32_t;
  static constexpr KeyId kEnd = KeyLists<RunId>::end();

  struct Run {
    std::int64_t uses = 0;
    KeyId last = 0;
    std::uint32_t size = 0;
  };

  // Adds the key to the run of entries with `uses`, and creates that run if there is none. `place`
  // is the last entry that has fewer uses.
  void join(KeyId key, KeyId place, std::int64_t uses) {
    RunId id = run_of_[run_of_.next(place)];
    if (runs_[id].uses != uses) {
      id = spare_run();
      runs_[id] = {.uses = uses, .last = place};
    }
    run_of_[key] = id;
    run_of_.insert_after(runs_[id].last, key);
    runs_[id].last = key;
    ++runs_[id].size;
  }

  RunId spare_run() {
    if (spare_runs_.empty()) {
      runs_.emplace_back();
      return runs_.size() - 1;
    }
    const RunId id = spare_runs_.back();
    spare_runs_.pop_back();
    return id;
  }

  KeyLists<RunId> run_of_;
  std::vector<Run> runs_{1};  // Run 0 has no uses, and belongs to the list's sentinel.
  std::vector<RunId> spare_runs_;
};

}  // namespace lakesim
