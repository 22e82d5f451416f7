#include "tests/workloads/logs/log_testing.h"

namespace lakesim {

TEST_CASE("StarRocks's audit log is read as text and as JSON, with each statement once") {
  const std::string slow =
      "|Timestamp=1711375210000|Catalog=hive|Db=dw|State=OK|Time=9000|QueryId=q2|IsQuery=false"
      "|Stmt=insert overwrite daily select * from Orders|Digest=\n";
  TestLogs logs;
  logs.add(
      "2024-03-25 14:00:05,412 [query] "
      "|Client=192.0.2.7:50110|Catalog=hive|Db=dw|State=EOF|Time=412"
      "|QueryId=q1|Stmt=select a || b, '|State=ERR'\n-- a comment\nfrom "
      "orders|Digest=|Warehouse=w\n"
      "2024-03-25 14:00:19,000 [slow_query] " +
      slow + "2024-03-25 14:00:19,001 [query] " + slow +
      R"(2024-03-25 14:00:21.050Z [query] {"Timestamp":1711375221000,"Catalog":"default_catalog",)"
      R"("Db":"own","State":"EOF","Time":50,"QueryId":"q3","Stmt":"select 1 from t, hive.dw.customers"})"
      "\n2024-03-25 14:00:22,000 [connection] |Timestamp=1711375222000|QueryId=|Stmt=|Digest=\n"
      "2024-03-25 14:00:23,000 [query] |Timestamp=1711375223000|Catalog=hive|Db=dw|State=ERR"
      "|ErrorCode=ANALYSIS_ERR|QueryId=q4|Stmt=select * from nowhere|Digest=\n");
  CHECK(logs.events() == Lines{"0 read dw.orders", "5 read dw.orders", "14 replace_files dw.daily",
                               "16 read dw.customers"});
  CHECK(logs.facts().accounts[0].format == "starrocks");
  CHECK(rows_skipped(logs.facts().accounts[0]) == 3);
}

TEST_CASE("Doris's audit log is read in its older and its newer layout") {
  TestLogs logs;
  logs.add(
      "2024-03-25 14:00:05,412 [query] |Timestamp=2024-03-25 "
      "14:00:05.000|Ctl=hive|Db=default_cluster:dw"
      "|State=EOF|Time(ms)=312|QueryId=a1|Stmt=select * -- all\\nfrom orders|CpuTimeMS=20\n"
      "2024-03-25 14:00:09,080 [query] |QueryId=a2|Timestamp=2024-03-25 14:00:09.000|Ctl=hive|Db=dw"
      R"(|Time(ms)=80|CpuTimeMS=1|queriedTablesAndViews=["hive.dw.customers","hive.dw.orders"])"
      "|IsInternal=false|Stmt=select * from orders jo ... /* truncated. "
      "audit_plugin_max_sql_length=24 */\n"
      "2024-03-25 14:00:10,000 [query] |QueryId=a3|Timestamp=2024-03-25 14:00:10.000|Ctl=hive|Db=dw"
      "|Time(ms)=-1|IsInternal=true|Stmt=select * from orders\n");
  CHECK(logs.events() == Lines{"0 read dw.orders", "4 read dw.orders dw.customers"});
  CHECK(logs.facts().accounts[0].format == "doris");
}

TEST_CASE("the audit tables are read as CSV and as mysql -B writes them") {
  const std::string log = GENERATE(
      "queryId,timestamp,catalog,db,state,queryTime,stmt,QueriedRelations\n"
      "q1,2024-03-25 14:00:05,hive,dw,EOF,312,select * from recent,\"[\"\"hive.dw.orders\"\"]\"\n"
      "q2,2024-03-25 14:00:10,hive,dw,OK,9000,insert\u00a0into\u00a0daily values (1),NULL\n",
      "query_id\ttime\tcatalog\tdb\tstate\tquery_time\tstmt\n"
      "q1\t2024-03-25 14:00:05.000\thive\tdw\tEOF\t312\tselect * -- all\\nfrom recent, orders\n"
      "q2\t2024-03-25 14:00:10.000\thive\tdw\tOK\t9000\tinsert into daily values (1)\n");
  CHECK(events_in(log) == Lines{"0 read dw.recent dw.orders", "14 append_file dw.daily"});
}

TEST_CASE("an audited query's stream is its group, or its user if it is in the default group") {
  const auto lines = [](const std::string& group, const std::string& usual) {
    const std::string start = "2024-03-25 14:00:05,412 [query] |Timestamp=1711375205100|Db=dw";
    return fmt::format(
        "{0}|User=ann|AuthorizedUser='ann'@'%'|{1}=etl|Stmt=select * from t|Digest=\n"
        "{0}|User=default_cluster:bi|{1}={2}|Stmt=select * from t|Digest=\n"
        "{0}|User=bi|{1}=|Stmt=select * from t|Digest=\n",
        start, group, usual);
  };
  const auto table = [](const std::string& header, const std::string& usual) {
    return fmt::format("{0}\n{1},ann,etl\n{1},bi,{2}\n{1},bi,NULL\n", header,
                       "2024-03-25 14:00:05,select * from dw.t", usual);
  };
  for (const std::string& log :
       {lines("ResourceGroup", "default_wg"), lines("WorkloadGroup", "normal"),
        table("timestamp,stmt,user,resourceGroup", "default_wg"),
        table("time,stmt,user,workload_group", "normal")}) {
    CAPTURE(log);
    CHECK(streams_of(TestLogs().add(log).facts()) == Lines{"etl 1", "bi 2"});
  }
}

TEST_CASE("a bad time in an audit log is an error at its line") {
  CHECK_THAT(
      error_in_log("2024-03-25 14:00:05,412 [query] |Time=1|Stmt=select 1\nfrom t|Digest=\n"
                   "2024-03-25 14:00:06,412 [query] |Timestamp=soon|Stmt=select 1|Digest=\n"),
      has(":3: "));
}

}  // namespace lakesim
