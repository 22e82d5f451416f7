#include <absl/strings/str_replace.h>

#include "io/csv.h"
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

// A table or partition in Thrift's JSON, escaped to lie within a message.
std::string thrift_object(bool is_table, std::string_view column, std::string_view location,
                          std::string_view parameters) {
  const std::string object = fmt::format(
      R"({{"{}":{{"rec":{{"1":{{"lst":["rec",1,{{"1":{{"str":"{}"}}}}]}},"2":{{"str":"{}"}}}}}},)"
      R"("{}":{{"map":["str","str",2,{{{}}}]}}}})",
      is_table ? 7 : 6, column, location, is_table ? 9 : 7, parameters);
  return '"' + absl::StrReplaceAll(object, {{"\"", "\\\""}}) + '"';
}

Lines notified(const std::string& type, const std::string& message) {
  const std::string first = "0,CREATE_DATABASE,d,NULL,\n0,DROP_TABLE,d,other,\n";
  const std::string header = "EVENT_TIME,EVENT_TYPE,DB_NAME,TBL_NAME,MESSAGE\n";
  Lines events = events_in(header + first + csv_record(Lines{"1", type, "d", "t", message}));
  const std::string doubled = absl::StrReplaceAll(message, {{"\\", "\\\\"}});
  const std::string as_mysql =
      absl::StrReplaceAll(header + first + "1," + type + ",d,t,", {{",", "\t"}}) + doubled + "\n";
  CHECK(events_in(as_mysql) == events);
  CHECK(events_in(header + first + csv_record(Lines{"1", type, "d", "t", doubled})) == events);
  return {events.begin() + 1, events.end()};
}

Lines altered(bool is_table, std::string_view column, std::string_view location,
              std::string_view parameters) {
  return notified(
      is_table ? "ALTER_TABLE" : "ALTER_PARTITION",
      fmt::format(R"({{{0}"{1}ObjBeforeJson":{2},"{1}ObjAfterJson":{3}}})",
                  is_table ? "" : R"("keyValues":{"dt":"1"},)", is_table ? "table" : "partition",
                  thrift_object(is_table, "id", "s3://a", R"("numFiles":"2","totalSize":"50")"),
                  thrift_object(is_table, column, location, parameters)));
}

}  // namespace

TEST_CASE("a notification's message gives its partitions") {
  CHECK(notified("DROP_PARTITION", R"({"partitions":[{"dt":"1","r":"eu"},{"dt":"2","r":"eu"}]})") ==
        Lines{"1 drop_partition d.t[dt=1/r=eu]", "1 drop_partition d.t[dt=2/r=eu]"});
  CHECK(
      notified("INSERT",
               R"({"replace":"true","ptnObjJson":"{\"1\":{\"lst\":[\"str\",2,\"1\",\"eu\"]}}"})") ==
      Lines{"1 replace_files d.t[1/eu]"});
}

TEST_CASE("a notification whose message is cut short is malformed") {
  CHECK_THAT(
      error_in_log("EVENT_TIME,EVENT_TYPE,DB_NAME,TBL_NAME,MESSAGE\n1,INSERT,d,t,H4sIAAAAAAAA\n"),
      has(":2: the MESSAGE is not gzip, or was cut short"));
}

TEST_CASE("an insert that Hive logs as an INSERT and as an ALTER is one write") {
  const std::string alter =
      fmt::format(R"({{"tableObjBeforeJson":{},"tableObjAfterJson":{}}})",
                  thrift_object(true, "id", "s3://a", R"("numFiles":"2","totalSize":"50")"),
                  thrift_object(true, "id", "s3://a", R"("numFiles":"3","totalSize":"70")"));
  CHECK(events_in("EVENT_TIME,EVENT_TYPE,DB_NAME,TBL_NAME,MESSAGE\n" +
                  csv_record(Lines{"1", "ALTER_TABLE", "d", "t", alter}) +
                  csv_record(Lines{"1", "INSERT", "d", "t", R"({"replace":"true"})"}) +
                  csv_record(Lines{"9", "ALTER_TABLE", "d", "t", alter})) ==
        Lines{"0 replace_files d.t", "8 append_file d.t"});
}

TEST_CASE("without totals, an alteration is a write only if nothing else explains it") {
  const bool is_table = GENERATE(true, false);
  const auto change_to = [&](std::string_view parameters) {
    return notified(
        is_table ? "ALTER_TABLE" : "ALTER_PARTITION",
        fmt::format(R"({{"{0}ObjBeforeJson":{1},"{0}ObjAfterJson":{2}}})",
                    is_table ? "table" : "partition",
                    thrift_object(is_table, "id", "s3://a", R"("transient_lastDdlTime":"1")"),
                    thrift_object(is_table, "id", "s3://a", parameters)));
  };
  CHECK(change_to(R"("transient_lastDdlTime":"2")") == Lines{"1 replace_files d.t"});
  CHECK(change_to(R"("transient_lastDdlTime":"2","comment":"x")").empty());
  CHECK(change_to(R"("numFiles":"2","totalSize":"50")").empty());
}

TEST_CASE("an Iceberg or Delta table's objects are its commits, and its data files are no writes") {
  std::string listing;
  int second = 0;
  for (const char* key :
       {"dw.db/ice/data/dt=1/a.parquet", "dw.db/ice/metadata/snap-1.avro",
        "dw.db/ice/metadata/00001-x.metadata.json", "lake/dw/delta/dt=1/a.parquet",
        "lake/dw/delta/_delta_log/00000000000000000010.json",
        "lake/dw/delta/_delta_log/00000000000000000010.checkpoint.parquet",
        "dw.db/plain/data/a.parquet"}) {
    listing += fmt::format("{}\t2024-03-01T00:00:0{}+00:00\t5\n", key, second++);
  }
  TestLogs logs;
  logs.add(listing);
  CHECK(logs.writes() ==
        Lines{"commit_snapshot dw.ice", "commit_snapshot dw.delta", "append_file dw.plain 5"});
  const auto tables = logs.facts().tables;
  CHECK(tables.at(0).table_format == TableFormat::delta);
  CHECK(tables.at(1).table_format == TableFormat::iceberg);
  CHECK(!tables.at(2).table_format);
}

TEST_CASE("a listing in JSON may be longer than any buffer, but not cut short") {
  std::string listing = R"({"Prefix": "a\"[", "Versions": [)";
  constexpr int kVersions = 5000;
  for (int i = 0; i < kVersions; ++i) {
    listing += fmt::format(
        R"({}{{"Key": "d.db/t/}}{}", "Owner": {{"ID": "x"}}, "LastModified": "2024-03-01T00:00:00+00:00"}})",
        i == 0 ? "" : ",", i);
  }
  CHECK(TestLogs().add(listing + "]}").facts().writes[Action::append_file] == kVersions);
  CHECK_THAT(error_in_log(listing), has("may be cut short"));
}

TEST_CASE("an alteration is known by what differs between before and after") {
  const std::string same = R"("numFiles":"2","totalSize":"50")";
  CHECK(altered(false, "id", "s3://a", same).empty());
  CHECK(altered(false, "id", "s3://b", same) == Lines{"1 move_partition d.t[dt=1]"});
  CHECK(altered(false, "id", "s3://a", R"("numFiles":"3","totalSize":"70")") ==
        Lines{"1 append_file d.t[dt=1]"});
  CHECK(altered(false, "id", "s3://a", R"("numFiles":"2","totalSize":"70")") ==
        Lines{"1 replace_files d.t[dt=1]"});
  CHECK(altered(true, "key", "s3://a", same) == Lines{"1 alter_schema d.t"});
  CHECK(altered(true, "id", "s3://a", R"("metadata_location":"x")") ==
        Lines{"1 commit_snapshot d.t"});
}

TEST_CASE("object versions become appends, overwrites and replacements") {
  const auto listing = source_path("tests/data/s3/list_object_versions_cli2_plain.json");
  CHECK(TestLogs().add_file(listing).events() ==
        Lines{"0 append_file in 12", "61204 append_file in 5750000", "86400 replace_files in",
              "147605 overwrite_in_place in 5750000", "234003 overwrite_in_place in 4100000",
              "234011 overwrite_in_place in 5800000"});

  const auto keyless = source_path("tests/data/s3/list_object_versions_cli2_query_arrays.json");
  CHECK_THAT(TestLogs().add_file(keyless).error(), has("has no keys"));
  CHECK(TestLogs().add_file(keyless, {.table = "d.t"}).events().back() ==
        "234011 overwrite_in_place d.t 5800000");
}

TEST_CASE("a job that overwrites a folder's files is one write") {
  std::string listing;
  for (const char* time : {"00:00:0", "01:00:0"}) {
    for (const int file : {0, 1}) {
      listing += fmt::format("d.db/t/dt=1/{0}.csv\t2024-03-01T{1}{0}+00:00\t{2}\n", file, time,
                             10 + 20 * file);
    }
  }
  CHECK(events_in(listing + "d.db/t/dt=1/_SUCCESS\t2024-03-01T02:00:00+00:00\t0\n") ==
        Lines{"0 add_partition d.t[dt=1] 10", "1 append_file d.t[dt=1] 30",
              "3601 overwrite_in_place d.t[dt=1] 20"});
}

}  // namespace lakesim
