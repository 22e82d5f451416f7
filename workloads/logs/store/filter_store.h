// The filters that the logs' statements put on tables, kept until all the logs are read.
//
// Nearly every query may have a filter of its own, on an id for instance, so they lie outside
// memory. Only the recent ones are remembered, to give a filter that recurs the same number.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "io/spool.h"
#include "workloads/logs/claims.h"

namespace lakesim {

class FilterStore {
 public:
  // Numbers count from 1. Throws InputError if there are too many.
  std::uint32_t add(const FilterClaim& filter);

  std::uint32_t size() const { return size_; }

  // Visits the filters in the order of their numbers.
  void each(const std::function<void(const FilterClaim&)>& visit) const;

 private:
  Spool spool_;
  std::uint32_t size_ = 0;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> recent_;  // By a hash of the record.
  std::vector<Word> record_;
};

}  // namespace lakesim
