#include "tests/workloads/logs/log_testing.h"

namespace lakesim {

TEST_CASE("events replay by time from the earliest, writes first, then in file order") {
  CHECK(
      events_in("time,op,table,size\n12,read,b\n12,read,a\n12,append_file,a,5kB\n10.5,read,c\n") ==
      Lines{"0 read c", "1.5 append_file a 5000", "1.5 read b", "1.5 read a"});
}

TEST_CASE("rows of one file that share a query_id are one query, arriving with the first") {
  const std::string log =
      "time,op,table,partition,query_id\n"
      "5,read,a,p2,q\n1,read,z,,other\n3,read,b,,q\n6,read,a,p1,q\n7,read,a,p1,q\n"
      "8,read,b,x,q\n9,read,a,p1,\n9,read,a,p2,\n";
  CHECK(events_in(log) == Lines{"0 read z", "2 read b a[p1,p2]", "8 read a[p1]", "8 read a[p2]"});
  CHECK(TestLogs().add(log).add(log).facts().queries == 4);
}

TEST_CASE("partitions exist from the start in order of name, unless they are added") {
  const TraceFacts facts = TestLogs()
                               .add(
                                   "time,op,table,partition\n9,read,t,a\n4,add_partition,t,m\n"
                                   "5,add_partition,t,a\n1,read,t,z\n2,add_partition,t,z\n"
                                   "3,append_file,t,B\n3,commit_snapshot,u,\n")
                               .facts();
  REQUIRE(facts.tables.size() == 2);
  CHECK(facts.tables[0].partition_names == Lines{"B", "z", "m", "a"});
  CHECK(facts.tables[0].initial_partitions == 1);
  CHECK(facts.tables[0].gains_partitions);
  CHECK(facts.tables[1].has_snapshots);
  CHECK(facts.writes[Action::add_partition] == 3);
  CHECK(facts.last_event == std::chrono::seconds(8));
}

TEST_CASE("an event log as people save it gives the events of a clean one") {
  const std::string saved = GENERATE(
      "\xef\xbb\xbftime,op,table,query_id\r\n0,read,café,1\r\n\r\n1.5,append_file,café,\r\n",
      "Export of \"March\n\n Time ; OP ; Table ;Query ID\n0;READ;café;1\n1,5;Append "
      "File;café\n;;;\n",
      "sep=\t\ntable\ttime\top\tnote\ncafé\t2024-03-01 00:00:00\tread\tx\n"
      "café\t2024-03-01T01:00:01.5+01:00\tappend_file\t\n",
      "time,op,table\r0,read,café\r\"1,5\",append_file,\"café\",,\r",
      "time,op,table\n0,read,café\n\xef\xbb\xbftime,op,table\n1.5,append_file,café",
      "{\"time\":0,\"op\":\"read\",\"table\":\"caf\\u00e9\",\"partition\":null}\r\n\n"
      "{\"Table\": \"café\", \"op\": \"append_file\", \"time\": \"1.5\"}",
      "[\n {\"time\": 1709251200000, \"op\": \"read\", \"table\": \"café\", \"x\": {\"}\": 1}},\n"
      " {\"time\": 1709251201500,\n \"op\": \"append_file\", \"table\": \"café\"}\n]\n");
  CAPTURE(saved);
  CHECK(events_in(saved) == Lines{"0 read café", "1.5 append_file café"});
}

TEST_CASE("lines that end in CR alone are lines, in a file of any length") {
  constexpr int kRows = 10'000;
  std::string log;
  for (int row = 0; row < kRows; ++row) {
    log += fmt::format("{{\"time\":{},\"op\":\"read\",\"table\":\"t\"}}\r", row);
  }
  CHECK(TestLogs().add(log).facts().queries == kRows);
  CHECK_THAT(error_in_log(log + "7\r"), has(":10001: "));
}

TEST_CASE("columns maps another file onto the event log, whose rows are reads without an op") {
  CHECK(events_in("ts,tbl,time\n3,a,9\n4,b,1\n",
                  {.columns = LogColumns{.time = "ts", .table = "TBL"}}) ==
        Lines{"0 read a", "1 read b"});
  CHECK_THAT(error_in_log("ts,tbl\n3,a\n", {.columns = LogColumns{.time = "when"}}),
             has(":1: has no column 'when'; it has 'ts, tbl'"));
  CHECK_THAT(error_in_log("ts,tbl\n3,a\n"), has("--columns"));
  CHECK(events_in("time,op\n3,read\n", {.table = "t"}) == Lines{"0 read t"});
}

TEST_CASE("a malformed row is an error with its line, unless such rows are skipped") {
  const auto [row, cause] = GENERATE(table<std::string, std::string>(
      {{"x,read,t,", "the time 'x' is neither"},
       {"1,raed,t,", "unknown op 'raed'; did you mean 'read'"},
       {"1,read", "the table is missing"},
       {"1,5,read,t,1", "has 5 fields but the header has 4"},
       {"1,read,\"u\"v,", "text follows the closing"},
       {"1,append_file,u,-5", "'-5' is negative"},
       {"03/04/2024 10:00,read,t,", "the time '03/04/2024 10:00' is ambiguous"}}));
  const std::string log = "title\ntime,op,table,size\n0,read,t,\n\n" + row + "\n2,read,t,\n";
  CHECK_THAT(error_in_log(log), has(":5: " + cause));

  const TraceFacts facts = TestLogs().add(log, {.skip_malformed = true}).facts();
  CHECK(facts.accounts[0].rows_used == 2);
  CHECK(rows_skipped(facts.accounts[0], "malformed") == 1);
  CHECK(facts.tables.size() == 1);
  CHECK_THAT(caveats_of(facts), has(":5: " + cause));
}

TEST_CASE("a malformed line of JSON is reported at its line") {
  const std::string good = "{\"time\":0,\"op\":\"read\",\"table\":\"t\"}\n";
  for (const std::string& bad : Lines{"{\"time\":1,\"op\":\"re", "{\"time\":1}", "[1]", "7",
                                      good.substr(0, good.size() - 1) + good}) {
    CHECK_THAT(error_in_log(good + "\n" + bad), has(":3: "));
  }
}

TEST_CASE("logs that are empty, cut short or on different clocks are refused with the cause") {
  CHECK_THAT(error_in_log(""), has("is empty"));
  CHECK_THAT(error_in_log("time,op,table\n"), has("holds no queries or writes"));
  CHECK_THAT(error_in_log("time,op,table,partition\n1,read,ta"), has("may be cut short"));
  CHECK_THAT(error_in_log("time,op,table,Table\n1,read,a,b\n"), has("more than one column"));
  CHECK_THAT(error_in_log("time,op,table\n1,read,t\n2024-03-01,read,t\n"), has("over 30 years"));
}

TEST_CASE("time_zone and time_format say how a log's times are read") {
  TestLogs logs;
  logs.add("time,op,table\n2024-03-01T12:00:00Z,read,t\n");
  const std::string local = "time,op,table\n01/03/2024 20:00:05,append_file,t\n";
  LogFile settings{.time_format = "%d/%m/%Y %H:%M:%S"};
  SECTION("with a zone") {
    settings.time_zone = Reference{"+08:00"};
    CHECK(logs.add(local, settings).events() == Lines{"0 read t", "5 append_file t"});
  }
  SECTION("without one, the assumption is stated") {
    CHECK_THAT(caveats_of(logs.add(local, settings).facts()), has("were taken as UTC"));
  }
}

TEST_CASE("numbers that may be dates are refused, and each format that is offered reads them") {
  const auto [first, last, format, as_dates, as_seconds] =
      GENERATE(table<std::string, std::string, std::string, std::string, std::string>(
          {{"45376.5", "45377.75", "days", "108000", "1.25"},
           {"20240325", "20240401", "%Y%m%d", "604800", "76"},
           {"2024032523", "2024032601", "%Y%m%d%H", "7200", "78"}}));
  const std::string log = fmt::format("time,op,table\n{},read,t\n{},read,t\n", first, last);
  CHECK_THAT(error_in_log(log), has("give time_format 'seconds' or '" + format + "'"));
  CHECK(events_in(log, {.time_format = format}) == Lines{"0 read t", as_dates + " read t"});
  CHECK(events_in(log, {.time_format = "seconds"}) == Lines{"0 read t", as_seconds + " read t"});
}

TEST_CASE("seconds that only resemble day numbers in one of several logs are seconds") {
  CHECK(TestLogs()
            .add("time,op,table\n0,read,t\n")
            .add("time,op,table\n45000,append_file,t\n45060,append_file,t\n")
            .events() == Lines{"0 read t", "45000 append_file t", "45060 append_file t"});
}

TEST_CASE("a log too large for one sorted batch replays the same in any order") {
  constexpr int kQueries = 70'000;
  std::string ordered = "time,op,table,partition,query_id\n";
  std::string scattered = ordered;
  const auto row = [](int query, int part) {
    return fmt::format("{}.{},read,t{},p{},q{}\n", query, part, query % 7, part, query);
  };
  for (int i = 0; i < 2 * kQueries; ++i) {
    ordered += row(i / 2, i % 2);
    const int other = static_cast<int>(i * 7919LL % (2 * kQueries));
    scattered += row(other / 2, other % 2);
  }
  const Lines events = events_in(scattered);
  REQUIRE(events.size() == kQueries);
  CHECK(events.back() == "69999 read t6[p0,p1]");
  CHECK(TestLogs().add(ordered).facts().fingerprint ==
        TestLogs().add(scattered).facts().fingerprint);
}

TEST_CASE("the fingerprint changes with any event") {
  const auto fingerprint = [](const std::string& row) {
    return TestLogs().add("time,op,table,partition,size\n0,read,t,p,\n" + row).facts().fingerprint;
  };
  const std::string other =
      GENERATE("2,append_file,t,p,5", "1,replace_files,t,p,5", "1,append_file,u,p,5",
               "1,append_file,t,q,5", "1,append_file,t,p,6");
  CHECK(fingerprint(other) != fingerprint("1,append_file,t,p,5"));
}

TEST_CASE("a catalog file gives what its cells say and leaves the rest unset") {
  const Scratch scratch;
  const auto catalog = read_catalog_file(
      scratch.write("c.csv",
                    "Table;Partitions;Files;Format;Size\ndw.a;1.200;8;CSV;1,5 MB\n"
                    "dw.b;0;;org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;NULL\n"));
  REQUIRE(catalog.size() == 2);
  CHECK(catalog[0].partitions == 1200);
  CHECK(catalog[0].files_per_partition == 8);
  CHECK(catalog[0].format == FileFormat::csv);
  CHECK(catalog[0].file_size == Bytes{1'500'000});
  CHECK(catalog[1].format == FileFormat::orc);
  CHECK(!catalog[1].files_per_partition);
  CHECK(!catalog[1].file_size);
  CHECK_THAT(
      error_of([&] { read_catalog_file(scratch.write("d.csv", "table,files\na,1\na,2\n")); }),
      has(":3: the table 'a' is listed twice"));
}

}  // namespace lakesim
