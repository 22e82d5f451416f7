#include "io/sorter.h"

#include <algorithm>

#include "base/random.h"
#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("records come back in key order and whole, across runs and buffers") {
  constexpr std::size_t kRecords = 150'000;
  const auto length_of = [](std::uint64_t number) { return number == 777 ? 600'000 : number % 5; };
  Sorter sorter;
  Random random({1});
  for (std::uint64_t number = 0; number < kRecords; ++number) {
    sorter.add({static_cast<std::int64_t>(random.below(1000)) - 500, number},
               std::vector<Word>(length_of(number), low_word(number)));
  }
  std::vector<SortKey> keys;
  std::size_t whole = 0;
  sorter.drain([&](SortKey key, Words record) {
    keys.push_back(key);
    whole += std::ranges::equal(record, std::vector<Word>(length_of(key.second), key.second));
  });
  CHECK(whole == kRecords);
  CHECK(std::ranges::adjacent_find(keys, std::greater_equal<>()) == keys.end());
}

TEST_CASE("long stretches that are already in order are merged with what comes between them") {
  constexpr std::int64_t kStretch = 100'000;
  Sorter sorter;
  for (const std::int64_t remainder : {1, 0, 2}) {
    for (std::int64_t key = remainder; key < 3 * kStretch; key += 3) {
      sorter.add({key, 0}, std::vector{low_word(key)});
    }
  }
  std::int64_t in_place = 0;
  std::int64_t visited = 0;
  sorter.drain([&](SortKey key, Words record) {
    in_place += key.first == visited++ && record[0] == low_word(key.first) ? 1 : 0;
  });
  CHECK(visited == 3 * kStretch);
  CHECK(in_place == visited);
}

TEST_CASE("a spool leaves no name in the temporary folder, and says when that is unusable") {
  const Scratch scratch;
  const char* before = std::getenv("TMPDIR");
  const std::string restored = before != nullptr ? before : "";
  const auto fill = [](Spool& spool) {
    spool.append({}, std::vector<Word>(200'000));
    spool.append({}, std::vector<Word>(200'000));
  };
  setenv("TMPDIR", scratch.path().c_str(), 1);
  Spool spool;
  fill(spool);
  CHECK(std::filesystem::is_empty(scratch.path()));
  setenv("TMPDIR", (scratch.path() / "missing").c_str(), 1);
  Spool homeless;
  CHECK_THAT(error_of([&] { fill(homeless); }), has("set TMPDIR"));
  restored.empty() ? unsetenv("TMPDIR") : setenv("TMPDIR", restored.c_str(), 1);
}

}  // namespace lakesim
