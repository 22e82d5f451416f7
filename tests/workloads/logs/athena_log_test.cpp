// Made-up records, in the layout of Athena's API definition.
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

// `more` holds further members, each followed by a comma.
std::string athena_record(int second, std::string_view sql, std::string_view more = {},
                          std::string_view status = R"("State": "SUCCEEDED")") {
  return fmt::format(
      R"({{"QueryExecutionId": "q{0}", "Query": "{1}", {2} "WorkGroup": "bi", )"
      R"("QueryExecutionContext": {{"Database": "dw", "Catalog": "AwsDataCatalog"}}, )"
      R"("Status": {{{3}, "SubmissionDateTime": "2024-03-25T15:00:{0:02}.000000+01:00", )"
      R"("CompletionDateTime": {4}.5}}}})",
      second, sql, more, status, 1711375200 + second);
}

}  // namespace

TEST_CASE("Athena's history is read however the client's replies were joined") {
  const std::string one = athena_record(0, "SELECT * FROM a");
  const std::string two = athena_record(1, R"(SELECT '}]\\' FROM \"B\")");
  const std::string log = fmt::format(
      fmt::runtime(GENERATE(
          "{0}\n{1}\n", "[{0},\n{1}]", R"({{"QueryExecutions":[{0},{1}]}})",
          "{{\n \"QueryExecutions\": [\n{0}\n ],\n \"UnprocessedQueryExecutionIds\": [{{}}]\n}}\n"
          "{{\n \"Unprocessed\": [],\n \"QueryExecutions\": [\n{1}\n ]\n}}\n",
          "{{\n \"QueryExecution\": {0}\n}}\n{{\n \"QueryExecution\": {1}\n}}\n")),
      one, two);
  CAPTURE(log);
  CHECK(events_in(log) == Lines{"0 read dw.a", "1 read dw.b"});
  CHECK(streams_of(TestLogs().add(log).facts()) == Lines{"bi 2"});
}

TEST_CASE("Athena's statements give reads and writes by their text and outcome") {
  const std::string ddl = R"("StatementType": "DDL",)";
  const Lines records{
      athena_record(0, R"(ALTER TABLE `t` ADD PARTITION (dt = \"2024-03-24\"))", ddl),
      athena_record(1, "SELECT * FROM t WHERE dt = ?",
                    R"("ExecutionParameters": ["'2024-03-23'"],)"),
      athena_record(2, "UNLOAD (SELECT * FROM t WHERE dt = '2024-03-24') TO 's3://b/'"),
      athena_record(3, "SELECT * FROM t",
                    R"("Statistics": {"ResultReuseInformation": {"ReusedPreviousResult": true}},)"),
      athena_record(4, "SELECT * FROM t", "", R"("State": "RUNNING")"),
      athena_record(5, "SELECT * FROM typo", "",
                    R"("State": "FAILED", "StateChangeReason": "TABLE_NOT_FOUND: line 1:15")"),
      athena_record(6, "INSERT INTO u SELECT * FROM v", "", R"("State": "CANCELLED")"),
      athena_record(7, "DELETE FROM ice WHERE id = 1"),
      athena_record(8, "VACUUM ice"),
      athena_record(9, R"(CREATE TABLE c AS SELECT * FROM \"dw\".\"v\")", ddl),
      athena_record(10, R"(SELECT * FROM \"lambda:pg\".s.x, information_schema.tables)")};
  CHECK(without_times(events_in(fmt::format("{}\n", fmt::join(records, "\n")))) ==
        Lines{"add_partition dw.t[dt=2024-03-24]", "read dw.t[dt=2024-03-23]",
              "read dw.t[dt=2024-03-24]", "read dw.t[]", "read dw.v", "commit_snapshot dw.ice",
              "expire_snapshots dw.ice", "read dw.v", "create_table dw.c"});
}

TEST_CASE("a bad or missing record of Athena's is an error at its line") {
  const std::string start = "{\n\"QueryExecutions\": [\n" + athena_record(0, "SELECT * FROM a");
  CHECK_THAT(error_in_log(start + ",\n{\"Query\": \"SELECT 1\"}]}"),
             has(":4: has no Query, or no"));
  CHECK_THAT(error_in_log(start + ",\n"), has(":4: ends within a list"));
}

}  // namespace lakesim
