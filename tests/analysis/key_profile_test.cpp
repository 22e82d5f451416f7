#include "analysis/inspect/key_profile.h"

#include <fmt/format.h>

#include "analysis/inspect/zipf_fit.h"
#include "tests/support/testing.h"
#include "workloads/open_log.h"

namespace lakesim {
namespace {

KeyProfile profile_of_keys(std::string_view content) {
  const Scratch scratch;
  OpenLog log({.file = scratch.write("t.csv", content)});
  return profile_key_trace(*open_key_trace(log));
}

TEST_CASE("a key trace's profile counts look-ups, reuse and working sets") {
  // Each second has the look-ups a b a c a, and a key that is only set. Key d comes once at the
  // end.
  std::string content = "time,key,size,op\n";
  for (int second = 0; second < 4; ++second) {
    content += fmt::format(
        "{0},a,1,get\n{0},b,10,get\n{0},a,1,get\n{0},x,5,set\n{0},c,100,get\n{0},a,1,get\n",
        second);
  }
  const KeyProfile profile = profile_of_keys(content + "4,d,1000,get\n4,x,,delete\n");
  CHECK(profile.lookups == 21);
  CHECK(profile.sets == 4);
  CHECK(profile.deletes == 1);
  CHECK(profile.lookups_by_rank == std::vector<std::int64_t>{12, 4, 4, 1});
  CHECK(profile.one_hit_keys() == 1);
  CHECK(profile.distinct_bytes == 1111);

  REQUIRE(profile.reuse.size() == 3);
  CHECK(profile.reuse[0].lookups == 3);
  CHECK(profile.reuse[1].lookups == 17);

  REQUIRE(profile.by_lookups.size() == 1);
  CHECK(profile.by_lookups[0].keys == 3);
  REQUIRE(profile.by_time.size() == 1);
  CHECK(profile.by_time[0].bytes == 111);
}

TEST_CASE("a key trace's profile finds the exponent of a Zipf distribution") {
  std::string content;
  for (int rank = 1; rank <= 40; ++rank) {
    for (int use = 0; use < 2000 / rank; ++use) {
      content += fmt::format("{}\n", rank);
    }
  }
  CHECK(*fit_zipf_exponent(profile_of_keys(content).lookups_by_rank) == Approx(1).margin(0.01));
}

}  // namespace
}  // namespace lakesim
