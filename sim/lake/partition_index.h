// Finds the key of a table's partition from its ordinal.
//
// Nearly all queries and writes go to a table's newest partitions, so each table has an array for
// those: its window. The window grows back to take in what is touched just before it. Partitions
// that are touched further back are strays, and share one hash map.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <utility>

#include "sim/lake/resource.h"
#include "sim/small_object.h"
#include "workloads/selection.h"

namespace lakesim {

class PartitionIndex {
 public:
  static constexpr LakeKey kUntouched = kNoLakeKey;

  // Invariant: a table's strays all have ordinals below `first`.
  struct Window {
    SmallVector<LakeKey> keys;  // By ordinal, from `first` on.
    std::uint32_t first = 0;
    LakeKey table : 31 = 0;
    bool has_strays : 1 = false;

    bool covers(std::uint32_t ordinal) const { return ordinal - first < keys.size(); }
  };

  LakeKey find(const Window& window, std::uint32_t ordinal) const {
    return window.covers(ordinal) ? window.keys[ordinal - window.first]
                                  : find_stray(window, ordinal);
  }

  // Where the keys of these partitions are kept, or as many of them from the first on as lie
  // together. A place is valid until the next call, and holds kUntouched until it is set.
  std::span<LakeKey> places_of(Window& window, Stretch ordinals) {
    if (ordinals.begin < window.first || !window.covers(ordinals.end - 1)) {
      return make_places(window, ordinals);
    }
    return {&window.keys[ordinals.begin - window.first], ordinals.end - ordinals.begin};
  }
  LakeKey& place_of(Window& window, std::uint32_t ordinal) {
    return places_of(window, {ordinal, ordinal + 1}).front();
  }

  void erase(Window& window, std::uint32_t ordinal);

  // Says that the table has dropped its partitions below this ordinal.
  void move_on(Window& window, std::uint32_t ordinal);

  void prefetch(const Window& window, std::uint32_t ordinal) const {
    if (window.covers(ordinal)) {
      prefetch_item(window.keys[ordinal - window.first]);
    } else {
      strays_.prefetch(name_of_stray(window, ordinal));
    }
  }

 private:
  using StrayName = std::pair<LakeKey, std::uint32_t>;

  static StrayName name_of_stray(const Window& window, std::uint32_t ordinal) {
    return {LakeKey{window.table}, ordinal};
  }

  LakeKey find_stray(const Window& window, std::uint32_t ordinal) const;
  std::span<LakeKey> make_places(Window& window, Stretch ordinals);
  void grow_back_to(Window& window, std::uint32_t first);

  absl::flat_hash_map<StrayName, LakeKey, absl::Hash<StrayName>, std::equal_to<>,
                      BigAllocator<std::pair<const StrayName, LakeKey>>>
      strays_;
};

}  // namespace lakesim
