#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

std::string audit_line(std::string_view second, std::string_view call,
                       std::string_view user = "a") {
  return fmt::format("2024-03-01 00:00:{} INFO [thread-{}] audit: ugi={} ip=1 cmd={} \n", second,
                     second, user, call);
}

}  // namespace

// The log is of 15 Spark statements, five seconds apart.
TEST_CASE("a real Hive 2.3 audit log gives its statements' writes, and few queries for its calls") {
  const std::string file = GENERATE("audit_2.3.10.log", "audit_2.3.10_spark_layout.log");
  TestLogs logs;
  logs.add_file(source_path("tests/data/hive/" + file));
  CHECK(logs.writes() ==
        Lines{"create_table sales.orders", "create_table sales.customers",
              "add_partition sales.orders[2024-03-01/eu]", "add_partition sales.orders",
              "alter_schema sales.customers", "replace_files sales.orders[2024-03-01/eu]",
              "alter_schema sales.orders", "drop_partition sales.orders[2024-03-02/eu]",
              "drop_table sales.customers"});
  const TraceFacts facts = logs.facts();
  CHECK(facts.accounts[0].rows_used == 106);
  // 14 statements touch a table, and one of them two.
  CHECK(facts.queries == 15);
  CHECK_THAT(caveats_of(facts), has("behind the engines' caches"));
}

TEST_CASE("the calls of Hive 2, 3 and 4 name their tables and partitions") {
  const auto [call, expected] = GENERATE(table<std::string, Lines>({
      {"get_multi_table : db=D tbls=a,b", {"0 read d.a", "0 read d.b"}},
      {"get_partition_by_name: tbl=hive.d.t part=k=v/r=1", {"0 read d.t[k=v/r=1]"}},
      {"get_partitions_ps : db=@hive#d tbl=t[v1]", {"0 read d.t"}},
      {"get_partitions_by_expr : tbl=hive.d.t: Expression=[1, 2]: Default partition name=x",
       {"0 read d.t"}},
      {"get_partition_by_name: tbl=hive.d.t part=source_db=crm", {"0 read d.t[source_db=crm]"}},
      {"get_partitions_by_filter : tbl=hive.d.t: Filter=(db=crm tbl=x)", {"0 read d.t"}},
      {"alter_table: hive.d.t newtbl=t", {"0 alter_schema d.t"}},
      {"drop_partition : tbl=hive.d.t: Number of Partitions = 2: Partitions = [a,b]",
       {"0 drop_partition d.t[a/b]"}},
  }));
  CHECK(events_in(audit_line("00,000", call)) == expected);
}

TEST_CASE("query_window decides which of a client's calls are one query") {
  const std::string log = audit_line("00,000", "get_table : db=d tbl=t") +
                          audit_line("00,250", "get_table : db=d tbl=t", "b") +
                          audit_line("00,500", "get_partition : db=d tbl=t[p]") +
                          audit_line("01,500", "get_partition_by_name: db=d tbl=t part=k=p") +
                          audit_line("09,000", "add_partitions");
  CHECK(events_in(log) == Lines{"0 read d.t[k=p]", "0.25 read d.t", "1.5 read d.t[k=p]"});
  CHECK(events_in(log, {.query_window = Duration()}).size() == 4);
  CHECK(rows_skipped(TestLogs().add(log).facts().accounts[0], "write that names no table") == 1);
}

}  // namespace lakesim
