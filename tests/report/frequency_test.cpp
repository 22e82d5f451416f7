#include "report/text/frequency.h"

#include <optional>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

constexpr double kOnceADay = 1.0 / 86'400;

TEST_CASE("a share of queries is said as odds and as a count, with two digits") {
  // 30,000 queries a day are 912,500 a month.
  CHECK(how_often(1 / 151'234.0, 30'000 * kOnceADay, {"fails", "fail"}) ==
        "about 1 query in 150,000 fails, or 6 a month");
  CHECK(how_often(0.25, 30'000 * kOnceADay, {"fails", "fail"}) ==
        "25% of queries fail, or 230,000 a month");
  CHECK(how_often(0.002, std::nullopt) == "about 1 query in 500");
  CHECK(how_often(0, 1.0, {"fails", "fail"}) == "no query fails");
}

TEST_CASE("what is rarer than monthly is said as the time between two cases") {
  CHECK(how_often(1 / 70.0, kOnceADay) == "about 1 query in 70, or one every 70 days");
  CHECK(times_a_month(kOnceADay / 20) == "2 a month");
  CHECK(times_a_month(kOnceADay / 21) == "one every 21 days");
  CHECK(times_a_month(kOnceADay / 365) == "one every 12 months");
  CHECK(times_a_month(kOnceADay / 3650) == "one every 10 years");
}

TEST_CASE("calls are counted by the day unless there is at least one a second") {
  CHECK(RateUnit(0.00179).phrase(0.00179, "call") == "155 calls a day");
  CHECK(RateUnit(kOnceADay).phrase(kOnceADay, "call") == "1 call a day");
  CHECK(RateUnit(0.26).phrase(1.39) == "120,000 a day");
  CHECK(RateUnit(2.4).phrase(2.4) == "2.4 a second");
}

}  // namespace
}  // namespace lakesim
