#include "workloads/logs/formats/s3/object_versions.h"

#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

Lines versions_in(Input input) {
  Lines lines;
  for (const ObjectVersion& version : read_object_versions(input)) {
    lines.push_back(fmt::format(
        "{}|{}|{}|{}", format_timestamp(version.time, "%d %H:%M:%S"), version.version_id,
        version.is_delete_marker ? -1 : version.size.value().count, version.key));
  }
  return lines;
}

Lines versions_in_sample(const std::string& name) {
  return versions_in(Input(source_path("tests/data/s3/list_object_versions_cli2_" + name)));
}

}  // namespace

TEST_CASE("every shape of list-object-versions gives the same versions, oldest first") {
  Lines all{"01 09:00:00|w1|12|in/old file.csv",      "02 02:00:04|null|5750000|in/filename.csv",
            "02 09:00:00|w2|-1|in/old file.csv",      "03 02:00:05|v2|5750000|in/filename.csv",
            "04 02:00:03|v3|4100000|in/filename.csv", "04 02:00:11|v4|5800000|in/filename.csv"};
  CHECK(versions_in_sample("plain.json") == all);
  all.erase(all.begin() + 2);
  CHECK(versions_in_sample("text.txt") == all);
  for (std::string& line : all) {
    line.erase(line.rfind('|') + 1);
  }
  CHECK(versions_in_sample("query_objects.json") == all);
  CHECK(versions_in_sample("query_arrays.json") == all);
  CHECK(versions_in_sample("empty.json").empty());
  CHECK(versions_in_sample("empty_query.json").empty());
}

TEST_CASE("text output without a query keeps its delete markers") {
  CHECK(versions_in(Input::of_text(
            "in/\tNone\nDELETEMARKERS\tTrue\t17\t2024-03-02T09:00:00+00:00\tw2\nOWNER\tme\tab\n"
            "VERSIONS\t\"0\"\tFalse\t17\t2024-03-01T09:00:00+00:00\t12\tSTANDARD\tw1\n",
            "f")) == Lines{"01 09:00:00|w1|12|17", "02 09:00:00|w2|-1|17"});
}

TEST_CASE("a listing in text keeps its sizes when a spreadsheet has saved it") {
  const std::string line =
      GENERATE("d.db/t/f\t2024-03-01T00:00:00+00:00\t5,800,000\tv1\n",
               "d.db/t/f\t2024-03-01T05:30:00+05:30\t5.8E+06\tv1\tTrue\n",
               "\"d.db/t/f\"\t\"2024-03-01T00:00:00+00:00\"\t\"5800000.0\"\t\"v1\"\n");
  CHECK(events_in(line) == Lines{"0 append_file d.t 5800000"});
}

TEST_CASE("a long listing is recognised from its opening alone") {
  std::string listing = "{\n\"Versions\": [";
  while (listing.size() < 3'000'000) {
    listing += R"({"Key": "d.db/t/f", "LastModified": "2024-03-01T00:00:00+00:00"},)";
  }
  const Scratch scratch;
  OpenLog log({.file = scratch.write("versions.json", listing)});
  const LogFormats formats = built_in_log_formats();
  CHECK(format_of_log(log, formats).name == "s3_versions");
  CHECK(log.input.window().size() < listing.size());
}

TEST_CASE("a bad entry of a listing gives its line, and can be skipped") {
  const std::string ending = GENERATE("\n", "\r\n", "\r");
  const std::string listing = fmt::format(
      R"({{"Versions": [{0} {{"Key": "d.db/t/\\",{0} "LastModified": "2024-03-01T00:00:00Z"}},{0})"
      R"({0} {{"Key": "d.db/t/b",{0} "LastModified": "soon"}}]}})",
      ending);
  CHECK_THAT(error_in_log(listing), has("log0:5: the time 'soon'"));
  CHECK(events_in(listing, {.skip_malformed = true}) == Lines{"0 append_file d.t"});
}

TEST_CASE("a listing without times, or other text, is refused") {
  CHECK_THAT(error_of([] { versions_in(Input::of_text("[[5, \"v1\"]]", "f")); }),
             has("f:1: a version has no time"));
  CHECK_THAT(error_of([] { versions_in(Input::of_text("hello\n", "f")); }), has("f:1: is not"));
}

}  // namespace lakesim
