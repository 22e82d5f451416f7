// Brings the events of each object together, outside memory, and counts each of them once.
#pragma once

#include <string_view>
#include <vector>

#include "io/sorter.h"
#include "workloads/logs/objects/object_log.h"

namespace lakesim {

// Whether two events that EventsByKey has visited concern the same key of the same bucket.
inline bool is_same_object(const ObjectEvent& one, const ObjectEvent& other) {
  return one.key_hash == other.key_hash && one.bucket == other.bucket;
}

class EventsByKey {
 public:
  // `key` is only carried along, so it may be left empty.
  void add(const ObjectEvent& event, std::string_view key);

  // Visits one object after another, each in time order. At one time, changes come before reads.
  // Call it once.
  //
  // A row that was logged twice is visited once, and so is a change that logs of two formats both
  // record. The second record of the latest put is visited as a `head` with `repeats_put` set,
  // because it may have a size that the first lacks.
  void drain(ObjectVisitor visit);

 private:
  Sorter sorter_;
  std::vector<Word> record_;
};

}  // namespace lakesim
