// Replays the traces of recorded/Record.java, and compares with the answers that it recorded.
#include <map>
#include <utility>

#include "io/csv.h"
#include "tests/policies/driven_cache.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

std::vector<std::vector<std::string>> recorded_rows(const std::string& file) {
  Input input(source_path("tests/policies/recorded/" + file));
  CsvReader csv(input);
  std::vector<std::vector<std::string>> rows;
  for (csv.next(); csv.next();) {
    rows.emplace_back(csv.fields().begin(), csv.fields().end());
  }
  REQUIRE(rows.size() > 10);
  return rows;
}

KeyId skewed_key(Random& random, int count) {
  const double u = random.uniform();
  return static_cast<KeyId>(u * u * u * u * count);
}

KeyId key_of_pattern(std::string_view pattern, int request, Random& random) {
  const KeyId key = skewed_key(random, 20'000);
  if (pattern == "scans" && request % 3 == 0) {
    return 20'000 + request / 3;
  }
  if (pattern == "loop" && request % 2 == 0) {
    return 20'000 + request / 2 % 3'000;
  }
  return pattern == "shifting" ? key + request / 20'000 * 1'000 : key;
}

TEST_CASE("segments, expiry and refresh give real Guava's answer to every request") {
  for (const auto& row : recorded_rows("guava.csv")) {
    const DrivenCache guava("guava", row[0] + "B", 120);
    const Lifetime lifetime{parse<Duration>(row[3]), parse<Duration>(row[4]),
                            read_setting<Expire>(Setting::of(row[2]))};
    Random random({std::stoul(row[0])});
    Time now{};
    std::string answers;
    while (answers.size() < row[5].size()) {
      now += std::chrono::seconds(random.below(2));
      const KeyId key = skewed_key(random, 120);
      const Bytes weight{1 + static_cast<std::int64_t>(random.below(std::stoul(row[1])))};
      if (random.below(20) == 0) {
        guava.cache->invalidate(key, now);
        answers += '-';
      } else {
        answers += "mmmmhr"[static_cast<int>(guava.request(key, now, weight, lifetime))];
      }
    }
    CAPTURE(row[0]);
    CHECK(answers == row[5]);
  }
}

// The path that the window takes depends on how keys hash, and single runs of Caffeine differ from
// each other by more than 1%. So both sides take the mean over five numberings of the keys.
TEST_CASE("wtinylfu misses within 1% as often as real Caffeine") {
  constexpr KeyId kKeys = 60'000;
  constexpr KeyId kNumberings = 5;
  for (const auto& row : recorded_rows("caffeine.csv")) {
    double misses = 0;
    for (KeyId offset = 0; offset < kNumberings * kKeys; offset += kKeys) {
      const DrivenCache cache("wtinylfu", row[1], offset + kKeys);
      Random random({std::stoul(row[1])});
      for (int request = 0; request < 100'000; ++request) {
        const KeyId key = offset + key_of_pattern(row[0], request, random);
        misses += cache.request(key) == Found::hit ? 0 : 1.0 / kNumberings;
      }
    }
    CAPTURE(row[0], row[1]);
    CHECK(misses == Approx(std::stod(row[2])).epsilon(0.01));
  }
}

// The trace is generated, so that this comparison needs no file that the repository lacks.
TEST_CASE("miss counts on a generated trace agree with libCacheSim's") {
  constexpr int kRequests = 10'000;
  const std::map<std::string, double> tolerances{{"lirs", 0.001}};
  for (const auto& row : recorded_rows("libcachesim.csv")) {
    Random random({1});
    std::vector<KeyId> keys;
    std::vector<Bytes> sizes;
    double bytes = 0;
    for (int request = 0; request < kRequests; ++request) {
      keys.push_back(key_of_pattern(row[0], request, random));
      sizes.push_back({1 + keys.back() * 37 % 100});
      bytes += static_cast<double>(sizes.back().count);
    }
    std::vector<std::int64_t> next_uses(kRequests);
    std::vector<std::int64_t> coming(60'000, Requests::kNoNextUse);
    for (int request = kRequests; request-- > 0;) {
      next_uses[request] = std::exchange(coming[keys[request]], request);
    }
    Usage usage;
    DrivenCache(row[1], row[2], coming.size())
        .cache->serve({keys, std::vector<Time>(kRequests), sizes, next_uses}, {}, {}, random,
                      usage);

    CAPTURE(row[0], row[1], row[2]);
    const double tolerance = tolerances.contains(row[1]) ? tolerances.at(row[1]) : 0;
    CHECK(kRequests - usage.found[Found::hit] == Approx(std::stod(row[3])).epsilon(tolerance));
    if (!row[4].empty()) {
      CHECK(usage.missed_bytes / bytes == Approx(std::stod(row[4])).margin(0.00005));
    }
  }
}

}  // namespace
}  // namespace lakesim
