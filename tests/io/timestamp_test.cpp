#include "io/timestamp.h"

#include "tests/support/testing.h"

namespace lakesim {
namespace {

std::string utc_of(std::string_view text, const TimeSpelling& spelling = {}) {
  return format_timestamp(TimeParser(spelling).parse(text));
}

}  // namespace

TEST_CASE("the usual spellings of a moment are the same moment") {
  const std::string text = GENERATE(
      "2024-03-25 14:00:05", "2024-03-25T14:00:05Z", "2024-03-25t14:00:05z",
      "2024-03-25T15:00:05.000+01:00", "2024-03-25 09:00:05 -0500", "2024-03-25 16:00:05+02",
      "2024-03-25 14:00:05,000", "2024-03-25 14:00:05 UTC", "2024-03-25 14:00:05 +0000 UTC",
      "2024/03/25 14:00:05", "25.03.2024 14:00:05", "25/03/2024 14:00:05", "3/25/2024 2:00:05 PM",
      "25/Mar/2024:14:00:05 +0000", "Mon, 25 Mar 2024 14:00:05 GMT", "Mar 25, 2024, 2:00:05 PM",
      "20240325T140005Z", "20240325140005", "1711375205", "1711375205000", "1711375205000000",
      "1711375205000000000", "1.711375205E9", "1,711,375,205", "1711375205,0");
  CAPTURE(text);
  CHECK(utc_of(text) == "2024-03-25 14:00:05");
}

TEST_CASE("a time_format may name the unit that numbers count") {
  using std::chrono::microseconds;
  CHECK(TimeParser({.format = "ms"}).parse("1.5") == microseconds(1500));
  CHECK(TimeParser({.format = "us"}).parse("5600000000100") == microseconds(5'600'000'000'100));
  CHECK(TimeParser({.format = "ns"}).parse("7000") == microseconds(7));
  CHECK(utc_of("128166372003061629", {.format = "filetime"}) == "2007-02-22 17:00:00.3061629");
  CHECK_THAT(error_of([] { utc_of("1711375205000000", {.format = "ms"}); }), has("does not fit"));
}

TEST_CASE("any usual date goes with any usual time of day and zone") {
  const std::string date = GENERATE("2024-03-25", "25.03.2024", "3/25/2024", "25 Mar 2024",
                                    "March 25, 2024", "25-Mar-2024", "25-03-2024");
  CHECK(utc_of(date) == "2024-03-25 00:00:00");
  for (const char* clock : {" 14:07", "T14:07:00", ", 2:07 pm", " 15:07:00.0+01:00",
                            " 8:37 AM -0530", " 23:07 Asia/Tokyo"}) {
    CAPTURE(date, clock);
    CHECK(utc_of(date + clock) == "2024-03-25 14:07:00");
  }
}

TEST_CASE("fractions of a second are exact") {
  CHECK(utc_of("1711375205.123456789") == "2024-03-25 14:00:05.123456789");
  CHECK(TimeParser().parse("-0.25") == std::chrono::milliseconds(-250));
  CHECK(TimeParser().parse("1e-05") == std::chrono::microseconds(10));
  CHECK(TimeParser({.mark = DecimalMark::comma}).parse("1,250") == std::chrono::milliseconds(1250));
  TimeParser parser;
  const Timestamp first = parser.parse("2024-03-25 14:10:05.25");
  CHECK(parser.parse("2024-03-25 14:11:06,5") - first == std::chrono::milliseconds(61'250));
  CHECK(parser.parse("2024-03-25 14:10:05.25+01:00") - first == std::chrono::hours(-1));
}

TEST_CASE("an ambiguous or impossible time is refused with the cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"03/04/2024 10:00:00", "the day or the month may come first"},
       {"1,250", "may be decimal or mark thousands"},
       {"1.71138E+12", "has lost digits"},
       {"2024-02-30 10:00:00", "is neither"},
       {"2024-03-25 14:00:05 CST", "is neither"},
       {"24/03/25 14:00:05", "is neither"},
       {"infinite-future", "is neither"},
       {"99999999999", "is neither"},
       {"2024-03-25 24:30:00", "is neither"},
       {"2024-03-25 14:00:05+x", "is neither"},
       {"14:00:05", "is neither"}}));
  CHECK_THAT(error_of([&, text = text] { utc_of(text); }), has(cause));
}

TEST_CASE("a spreadsheet's day number is a local time, to the millisecond") {
  CHECK(utc_of("45376.5833912037", {.format = "days"}) == "2024-03-25 14:00:05");
  CHECK(utc_of("45376,5", {.zone = "Asia/Tokyo", .format = "days"}) == "2024-03-25 03:00:00");
  for (const char* text : {"nan", "1e30", "noon"}) {
    CHECK_THAT(error_of([&] { utc_of(text, {.format = "days"}); }), has("not a spreadsheet's day"));
  }
}

TEST_CASE("one unambiguous date settles the order of day and month") {
  TimeParser parser;
  parser.parse("31/03/2024 10:00");
  CHECK(format_timestamp(parser.parse("01/04/2024 10:00")) == "2024-04-01 10:00:00");
  CHECK_THAT(error_of([&] { parser.parse("04/30/2024 10:00"); }), has("is neither"));
}

TEST_CASE("local times stay in order when the clocks go back") {
  TimeParser parser({.zone = "Europe/Berlin"});
  parser.parse("2024-10-27 01:59:00");
  CHECK(format_timestamp(parser.parse("2024-10-27 02:10:00")) == "2024-10-27 00:10:00");
  CHECK(format_timestamp(parser.parse("2024-10-27 02:35:00")) == "2024-10-27 00:35:00");
  CHECK(format_timestamp(parser.parse("2024-10-27 02:59:00")) == "2024-10-27 00:59:00");
  CHECK(format_timestamp(parser.parse("2024-10-27 02:01:00")) == "2024-10-27 01:01:00");
  CHECK(utc_of("2024-03-25 23:00:05 Asia/Tokyo") == "2024-03-25 14:00:05");
  CHECK_THAT(error_of([] { utc_of("1", {.zone = "Mars/Base"}); }), has("unknown time zone"));
}

}  // namespace lakesim
