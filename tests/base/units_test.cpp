#include "base/units.h"

#include <rapidcheck.h>

#include "tests/support/testing.h"

namespace lakesim {

using namespace std::chrono_literals;

TEST_CASE("durations are read as people type them") {
  for (const char* text : {"15m", "15min", "15 m", " 15 Minutes ", "900s", "0.25h", "14m60s"}) {
    CHECK(parse<Duration>(text) == 15min);
  }
  CHECK(parse<Duration>("4.4us") == 4400ns);
  CHECK(parse<Duration>("never") == kNever);
}

TEST_CASE("sizes tell decimal from binary units in any case") {
  CHECK(parse<Bytes>("256 mib").count == 268435456);
  CHECK(parse<Bytes>("256MB").count == 256000000);
  CHECK(parse<Bytes>("1.5kB").count == 1500);
}

TEST_CASE("rates take a unit or a period") {
  CHECK(parse<Rate>("120/m").per_second == 2);
  CHECK(parse<Rate>("1 / 10s").per_second == 0.1);
}

TEST_CASE("an ambiguous or impossible quantity is refused with its cause") {
  CHECK_THAT(error_of([] { parse<Duration>("900"); }), has("needs a unit"));
  CHECK_THAT(error_of([] { parse<Duration>("3M"); }), has("minutes or months"));
  CHECK_THAT(error_of([] { parse<Duration>("-5s"); }), has("negative"));
  CHECK_THAT(error_of([] { parse<Duration>("1e30d"); }), has("limit"));
  CHECK_THAT(error_of([] { parse<Duration>("1,5h"); }), has("comma"));
  CHECK_THAT(error_of([] { parse<Bytes>("256M"); }), has("unknown unit"));
  CHECK_THAT(error_of([] { parse<Rate>("5"); }), has("needs a unit"));
  CHECK_THAT(error_of([] { parse<Share>("5"); }), has("% sign"));
  CHECK_THAT(error_of([] { parse<double>("nan"); }), has("not a number"));
  CHECK_THAT(error_of([] { parse<std::int64_t>("2.5"); }), has("whole number"));
}

TEST_CASE("spelling a quantity and reading it back changes nothing") {
  CHECK(rc::check([] {
    const auto ticks = *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, kLargest.count));
    const double fraction = static_cast<double>(ticks) / static_cast<double>(kLargest.count);
    RC_ASSERT(parse<Duration>(spell(Duration(ticks))) == Duration(ticks));
    RC_ASSERT(parse<Bytes>(spell(Bytes{ticks})) == Bytes{ticks});
    RC_ASSERT(parse<Rate>(spell(Rate{fraction})) == Rate{fraction});
    RC_ASSERT(parse<Share>(spell(Share{fraction})) == Share{fraction});
  }));
  CHECK(spell(parse<Rate>("1/h")) == "1/h");
  CHECK(spell(parse<Bytes>("256MiB")) == "256MiB");
  CHECK(spell(parse<Bytes>("128MB")) == "128MB");
}

TEST_CASE("a rounded share never turns nearly all into all") {
  CHECK(rounded(Share{0.99996}) == "99.9960%");
  CHECK(rounded(Share{0.125}) == "12.5%");
  CHECK(rounded(Share{1}) == "100%");
  CHECK(rounded(Duration(90min)) == "1.5 h");
  CHECK(rounded(12345.0) == "12,300");
}

}  // namespace lakesim
