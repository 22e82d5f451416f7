// An external merge sort, in memory that does not grow with the number of records.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <vector>

#include "io/spool.h"

namespace lakesim {

struct SortKey {
  std::int64_t first = 0;
  std::uint64_t second = 0;
  auto operator<=>(const SortKey&) const = default;
};

class Sorter {
 public:
  void add(SortKey key, Words record);

  // Visits every record in rising order of key; those with equal keys in any order. Call it once.
  void drain(const std::function<void(SortKey, Words)>& visit);

 private:
  struct Entry {
    SortKey key;
    Word begin;  // In words_.
    Word length;
  };

  void append_to_run(SortKey key, Words record);
  void spill();

  std::vector<Entry> batch_;
  std::vector<Word> words_;
  Spool spool_;
  std::vector<std::uint64_t> run_starts_;  // A run is a sorted stretch of the spool.
  SortKey last_spilled_;
};

}  // namespace lakesim
