#include <absl/strings/str_replace.h>

#include "tests/workloads/logs/log_testing.h"
#include "tests/workloads/logs/sample_logs.h"

namespace lakesim {
namespace {

// Formats spell a day's partition differently, and only some give sizes.
Lines comparable(Lines events) {
  for (std::string& event : events) {
    absl::StrReplaceAll({{"dt=", ""}, {"-", ""}, {"] 1000", "]"}}, &event);
  }
  return events;
}

std::vector<SampleEvent> only_reads(std::vector<SampleEvent> events) {
  std::erase_if(events, [](const SampleEvent& event) { return event.is_write; });
  return events;
}

}  // namespace

TEST_CASE("a day of events in each format gives the events of the native log") {
  const auto day = sample_events(2000);
  const Lines native = comparable(events_in(sample_log(day, "events_csv")));
  REQUIRE(native.size() == day.size());

  for (const char* format :
       {"events_json", "clickhouse_csv", "clickhouse_tsv", "clickhouse_json", "trino", "starrocks",
        "athena", "spark", "cloudtrail", "hive_2", "hive_3", "hive_4"}) {
    CAPTURE(format);
    CHECK(comparable(events_in(sample_log(day, format))) == native);
  }
}

TEST_CASE("a write stream joins any query log to give the events of the native log") {
  const auto day = sample_events(2000);
  TestLogs native;
  native.add(sample_log(day, "events_csv"));
  const std::string queries = GENERATE("clickhouse_tsv", "trino", "hive_3");
  const std::string writes = GENERATE("notification_log", "s3_versions");
  CAPTURE(queries, writes);
  TestLogs joined;
  joined.add(sample_log(only_reads(day), queries)).add(sample_log(day, writes));
  CHECK(comparable(joined.events()) == comparable(native.events()));

  const auto ours = joined.facts().tables;
  const auto theirs = native.facts().tables;
  REQUIRE(ours.size() == theirs.size());
  for (std::size_t table = 0; table < ours.size(); ++table) {
    CHECK(comparable(ours[table].partition_names) == comparable(theirs[table].partition_names));
    CHECK(ours[table].initial_partitions == theirs[table].initial_partitions);
  }
}

TEST_CASE("format overrules what a log looks like, and must be known") {
  const std::string log = sample_log(sample_events(5), "trino");
  CHECK(TestLogs().add(log).facts().accounts[0].format == "trino");
  CHECK_THAT(error_in_log(log, {.format = Reference{"clickhouse"}}), has("has no column 'tables'"));
  CHECK_THAT(error_in_log(log, {.format = Reference{"trio"}}), has("did you mean 'trino'"));
}

TEST_CASE("logs that do not line up, or name no partitions, say what that does") {
  const std::string header = "time,op,table,partition\n";
  const auto caveats = [&](const std::string& reads, const std::string& writes) {
    return caveats_of(TestLogs().add(header + reads).add(header + writes).facts());
  };
  const std::string reads = "0,read,t,p\n10,read,t,p\n";
  CHECK(caveats(reads, "1,append_file,t,p\n9,append_file,t,p\n").empty());
  CHECK_THAT(caveats(reads, "5,append_file,db.t,p\n"),
             has("1 of 1 write went to 1 table that no logged query reads"));
  CHECK_THAT(caveats(reads, "5,append_file,t,q\n"), has("No partition is both read and"));
  CHECK_THAT(caveats("0,read,t,\n", ""), has("does not name the partitions"));
  CHECK_THAT(caveats(reads, "5,read,t,\n"), has("Some reads of 1 partitioned table name no"));
}

}  // namespace lakesim
