#include "analysis/inspect/walked_partitions.h"

#include <algorithm>

#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("partitions that are added and dropped at random stay in the order of a plain list") {
  WalkedPartitions partitions(5, 2);
  std::vector<PartitionLabel> plain{~1U, ~0U, 0, 1, 2};
  Random random({1});
  for (int step = 0; step < 2000; ++step) {
    const auto label = static_cast<PartitionLabel>(random.below(40));
    const auto place = std::ranges::find(plain, label);
    REQUIRE(
        partitions.back_of(label) ==
        (place == plain.end() ? plain.size() : static_cast<std::size_t>(plain.end() - place - 1)));
    if (random.chance(0.05) && !plain.empty()) {
      partitions.drop(std::nullopt);
      plain.erase(plain.begin());
    } else if (random.chance(0.4)) {
      partitions.drop(label);
      std::erase(plain, label);
    } else {
      partitions.add(label);
      plain.insert(plain.end(), place == plain.end() ? 1 : 0, label);
    }
    std::vector<PartitionLabel> listed;
    partitions.list({0, partitions.size() / 2}, listed);
    partitions.list({partitions.size() / 2, partitions.size()}, listed);
    REQUIRE(listed == plain);
  }
}

}  // namespace lakesim
