#include "sim/lake/partition_index.h"

#include <rapidcheck.h>

#include <map>

#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("the index of partitions finds what a map would, however its window has moved") {
  CHECK(rc::check([] {
    constexpr std::uint32_t kOrdinals = 600;
    PartitionIndex index;
    PartitionIndex::Window window{.first = 500};
    std::map<std::uint32_t, LakeKey> expected;
    LakeKey keys = 0;
    for (int step = *rc::gen::inRange(0, 60); step > 0; --step) {
      const auto any_below = [](std::uint32_t end) {
        return *rc::gen::resize(100, rc::gen::inRange<std::uint32_t>(0, end));
      };
      std::uint32_t ordinal = any_below(kOrdinals);
      const std::uint32_t end = std::min(kOrdinals, ordinal + 1 + any_below(20));
      if (const std::uint32_t action = any_below(8); action == 0) {
        index.move_on(window, ordinal);
      } else if (action == 1) {
        index.erase(window, ordinal);
        expected.erase(ordinal);
      } else {
        while (ordinal < end) {
          for (LakeKey& key : index.places_of(window, {ordinal, end})) {
            key = key == PartitionIndex::kUntouched ? ++keys : key;
            RC_ASSERT(expected.try_emplace(ordinal++, keys).first->second == key);
          }
        }
      }
    }
    for (std::uint32_t ordinal = 0; ordinal < kOrdinals; ++ordinal) {
      RC_ASSERT(index.find(window, ordinal) ==
                (expected.contains(ordinal) ? expected[ordinal] : PartitionIndex::kUntouched));
    }
  }));
}

TEST_CASE("one old partition does not widen a table's window") {
  PartitionIndex index;
  PartitionIndex::Window window{.first = 1'000'000};
  index.places_of(window, {999'993, 1'000'000});
  index.place_of(window, 5) = 7;
  CHECK(window.keys.size() == 7);
  CHECK(index.find(window, 5) == 7);
}

}  // namespace lakesim
