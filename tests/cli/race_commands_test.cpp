// race, diagnose and explain, as a user runs them.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "cli/program.h"
#include "io/yaml.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

using RaceWords = std::vector<std::string>;

// Standard output and standard error together.
std::string printed_by(RaceWords words, const RaceWords& more = {}, int status = 0) {
  words.insert(words.end(), more.begin(), more.end());
  const Scratch scratch;
  std::fflush(nullptr);
  const int file = open(scratch.write("printed", "").c_str(), O_WRONLY);
  const int out = dup(STDOUT_FILENO);
  const int err = dup(STDERR_FILENO);
  dup2(file, STDOUT_FILENO);
  dup2(file, STDERR_FILENO);
  const int returned = run_program(words);
  std::fflush(nullptr);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  for (const int descriptor : {file, out, err}) {
    close(descriptor);
  }
  CHECK(returned == status);
  return scratch.read("printed");
}

std::string json_fields(const std::string& json, const RaceWords& names) {
  const Setting fields = parse_yaml(json, "output");
  std::string values;
  for (const std::string& name : names) {
    REQUIRE(fields.find(name) != nullptr);
    values += (values.empty() ? "" : " ") + fields.find(name)->text;
  }
  return values;
}

std::string raced(const RaceWords& flags) {
  return json_fields(printed_by({"race", "--json"}, flags),
                     {"outcome", "rows_returned", "rows_old", "rows_new", "rows_expected"});
}

TEST_CASE("race gives the rows that Spark returned, from flags alone") {
  const RaceWords story{"--file-format", "csv",        "--listed", "4100027B",      "--current",
                        "5800042B",      "--row-size", "103B",     "--header-size", "9B"};
  CHECK(raced(story) == "short 39807 0 39807 56311");
  CHECK_THAT(printed_by({"race"}, story), has("39,807 of 56,311 rows"));
  CHECK_THAT(printed_by({"race", "--reader", "etag_checked"}, story), has("failed"));
  CHECK(raced({"--file-format", "csv", "--listed", "664200B", "--current", "826659B", "--row-size",
               "120B", "--new-row-size", "153B", "--max-split-size", "184234B", "--before-task",
               "2"}) == "mixed 5004 3071 1933 5403");
  CHECK(raced({"--file-format", "parquet", "--listed", "615832B", "--current", "1291978B",
               "--new-rows", "7501"}) == "short 0 0 0 7501");
}

TEST_CASE("race plans splits from parallelism and open cost, and blocks from their size") {
  CHECK(raced({"--file-format", "orc", "--listed", "4MB", "--current", "6MB", "--block-size", "1MB",
               "--parallelism", "2", "--open-cost", "0B", "--before-task", "1"}) ==
        "mixed 40000 20000 20000 60000");
}

TEST_CASE("race names the flag that it cannot use") {
  const RaceWords base{"race", "--file-format", "csv", "--listed", "5B", "--current", "deleted"};
  CHECK_THAT(printed_by(base, {"--header-size", "9B"}, 2), has("--listed is smaller"));
  CHECK_THAT(printed_by(base, {"--reader", "sprak"}, 2), has("spark"));
  CHECK_THAT(printed_by(base, {"--reader", "{staging_copy: true}"}, 2), has("in a scenario"));
  CHECK_THAT(printed_by(base, {"--reader", "{ignore_missing_files: true}"}), has("short"));
}

TEST_CASE("diagnose names the listed version from a count or from the short output") {
  const Scratch scratch;
  const RaceWords base{"diagnose",
                       scratch.write("versions.txt",
                                     "a.csv\t2024-03-04T02:00:11+00:00\t22\tv3\tTrue\n"
                                     "a.csv\t2024-03-03T02:00:11+00:00\t21\tv2\tFalse\n"
                                     "a.csv\t2024-03-02T02:00:11+00:00\t6\tv1\tFalse\n"),
                       "--object", scratch.write("a.csv", "id\n1\n222\n3\n44444\n55\n6\n"),
                       "--header"};
  const std::string output = scratch.write("short.csv", "id\n1\n222\n");
  for (const RaceWords& evidence :
       {RaceWords{"--json", "--rows", "2"}, RaceWords{"--json", "--short-output", output}}) {
    CHECK(json_fields(printed_by(base, evidence), {"verdict", "version_id"}) == "listed_length v1");
  }
  CHECK_THAT(printed_by(base, {"--rows", "4"}), has("ruled_out") && has("Collect next"));
  CHECK_THAT(printed_by(base, {}, 2), has("either --rows or --short-output"));
}

TEST_CASE("explain names the cache of the table's own format, and tells of long histories") {
  const RaceWords base{"explain", "iceberg-catalog-cache", "--policy", "spark-default", "--quiet",
                       "--set",   "duration=1h",           "--set",    "replications=1"};
  // A Hive table beside them must not change the advice.
  CHECK_THAT(printed_by(base, {"--outcome", "stale", "--set", "tables.other={}"}),
             has("formats: {iceberg: {tiers: {schema: {expire: after_write}}}}") &&
                 !has("Long histories"));
  CHECK_THAT(printed_by(base, {"--set", "tables.hot.history.commits=20000"}),
             has("Long histories fill the heap") && has("expire_snapshots"));
}

TEST_CASE("explain tells a cached short read, and the same one with or without --policy") {
  const RaceWords base{"explain", "short-read", "--quiet", "--set", "duration=1d"};
  const std::string story = printed_by(base);
  for (const char* step : {"files-6h", "Listed", "Cached", "Overwritten", "Served", "Rows lost"}) {
    CHECK_THAT(story, has(step));
  }
  const std::string chosen = printed_by(base, {"--policy", "files-6h", "--outcome", "short"});
  CHECK(chosen.substr(0, chosen.find("Also seen")) == story.substr(0, story.find("Also seen")));
  CHECK_THAT(printed_by(base, {"--outcome", "failed"}), has("No measured query was failed"));
  CHECK_THAT(printed_by(base, {"--policy", "files-6"}, 2), has("files-6h"));
}

}  // namespace
}  // namespace lakesim
