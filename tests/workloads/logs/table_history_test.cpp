// Real histories of one table, which PyIceberg and delta-rs wrote: six days, two more appends, an
// overwrite of day 3, the deletion of day 1, and the deletion of a row of day 4.
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {

TEST_CASE("Iceberg's metadata.json gives each of the table's commits") {
  TestLogs logs;
  logs.add_file(source_path("tests/data/table_formats/orders.metadata.json"));
  const TraceFacts facts = logs.facts();
  REQUIRE(facts.tables.size() == 1);
  CHECK(facts.tables[0].name == "dw.orders");
  CHECK(facts.tables[0].table_format == TableFormat::iceberg);
  // PyIceberg makes its overwrite as a delete and an append.
  CHECK(facts.writes[Action::commit_snapshot] == 12);
  CHECK(facts.writes[Action::replace_files] == 3);
}

TEST_CASE("an Iceberg table's folder gives each commit once, however many files list it") {
  const Scratch scratch;
  const auto table = scratch.write("note.txt", "Not a log.").parent_path();
  std::filesystem::create_directory(table / "metadata");
  for (const char* name : {"v1.metadata.json", "v2.metadata.json"}) {
    std::filesystem::copy_file(source_path("tests/data/table_formats/orders.metadata.json"),
                               table / "metadata" / name);
  }
  scratch.write("metadata/snap-1.avro", "Obj");
  TestLogs logs;
  logs.add_file(GENERATE(true, false) ? table : table / "metadata");
  CHECK(logs.facts().writes[Action::commit_snapshot] == 12);
}

TEST_CASE("an export of Iceberg's snapshots table gives its commits") {
  const std::string rows =
      "committed_at,snapshot_id,parent_id,operation\n2024-03-01 10:00:00.000 UTC,1,,append\n"
      "2024-03-01 10:00:30.000 UTC,2,1,replace\n";
  CHECK(events_in(rows, {.table = "dw.orders"}) ==
        Lines{"0 commit_snapshot dw.orders", "30 compact dw.orders"});
  CHECK_THAT(error_in_log(rows), has("give --table"));
}

TEST_CASE("a _delta_log folder gives each commit's partitions") {
  const std::string folder = GENERATE("orders", "orders/_delta_log", "orders/_delta_log/");
  TestLogs logs;
  logs.add_file(source_path("tests/data/table_formats/dw/" + folder));
  CHECK(logs.facts().tables.at(0).table_format == TableFormat::delta);
  Lines expected{"alter_schema dw.orders"};
  const auto expect = [&](const char* action, int day) {
    expected.push_back(fmt::format("{} dw.orders[dt=2024-03-0{}]", action, day));
  };
  for (int day = 1; day <= 6; ++day) {
    expect("add_partition", day);
  }
  expect("append_file", 3);
  expect("append_file", 1);
  expect("append_file", 6);
  expect("replace_files", 3);
  expect("drop_partition", 1);
  expect("replace_files", 4);
  expect("compact", 6);
  expected.emplace_back("expire_snapshots dw.orders");
  CHECK(logs.writes() == expected);
}

}  // namespace lakesim
