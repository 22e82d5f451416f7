// Made-up records, with the parameters that the definitions of Glue's and S3's APIs give.
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

std::string trail_record(std::string_view service, int second, std::string_view name,
                         std::string_view parameters, std::string_view more = {}) {
  return fmt::format(
      R"({{"userIdentity":{{"arn":"arn:1","sessionContext":{{"sessionIssuer":{{"userName":"bi"}}}}}},)"
      R"("eventTime":"{}","eventSource":"{}.amazonaws.com","eventName":"{}",{})"
      R"("requestParameters":{{{}}},"eventID":"{}{}"}})",
      format_timestamp(std::chrono::seconds(1711375200 + second), "%Y-%m-%dT%H:%M:%SZ"), service,
      name, more, parameters, name, second);
}

std::string glue_call(int second, std::string_view name, std::string_view parameters,
                      std::string_view more = {}) {
  return trail_record("glue", second, name, fmt::format(R"("databaseName":"dw",{})", parameters),
                      more);
}

std::string trail_file(const Lines& records) {
  return fmt::format(R"({{"Records":[{}]}})", fmt::join(records, ","));
}

Lines glue_reads_and_adds() {
  return {glue_call(0, "GetTable", R"("name":"T")"),
          glue_call(0, "GetPartitions", R"("tableName":"t","expression":"dt = '2024-03-23'")"),
          glue_call(1, "BatchGetPartition",
                    R"("tableName":"t","partitionsToGet":[{"values":["2024-03-23"]}])"),
          glue_call(5, "GetPartitions", R"("tableName":"t","nextToken":"more")"),
          glue_call(6, "GetTable", R"("name":"dim")"),
          glue_call(7, "GetTable", R"("name":"typo")", R"("errorCode":"EntityNotFoundException",)"),
          glue_call(10, "BatchCreatePartition",
                    R"("tableName":"t","partitionInputList":[{"values":["2024-03-23"]},)"
                    R"({"values":["2024-03-24"]}])",
                    R"("responseElements":{"errors":[{"partitionValues":["2024-03-23"]}]},)"),
          glue_call(20, "GetPartitions", R"("tableName":"t","expression":"dt >= '2024-03-24'")")};
}

}  // namespace

TEST_CASE("calls to Glue give the same events in any order, in any files, and delivered twice") {
  const Lines expected{"0 read dw.t[2024-03-23]", "6 read dw.dim",
                       "10 add_partition dw.t[2024-03-24]", "20 read dw.t[2024-03-24]"};
  const auto events = [](const TestLogs& logs) {
    Lines lines = logs.events();
    for (std::string& line : lines) {
      absl::StrReplaceAll({{"dt=", ""}}, &line);
    }
    return lines;
  };
  Lines records = glue_reads_and_adds();
  CHECK(events(TestLogs().add(trail_file(records))) == expected);
  CHECK(streams_of(TestLogs().add(trail_file(records)).facts()) == Lines{"bi 3"});

  const Scratch scratch;
  std::ranges::reverse(records);
  std::string looked_up;
  for (std::size_t i = 0; i < records.size(); ++i) {
    scratch.write(fmt::format("CloudTrail/{}.json", i), trail_file({records[i], records[i / 2]}));
    looked_up += fmt::format(R"({}{{"CloudTrailEvent": "{}"}})", i == 0 ? "" : ",\n",
                             absl::StrReplaceAll(records[i], {{"\"", "\\\""}}));
  }
  scratch.write("CloudTrail-Digest/0.json", R"({"digestStartTime":"2024-03-25","logFiles":[]})");
  CHECK(events(TestLogs().add_file(scratch.path())) == expected);
  CHECK(events(TestLogs().add("{\n \"Events\": [\n" + looked_up + "\n ]\n}\n")) == expected);
}

TEST_CASE("beside a log of queries, CloudTrail gives only its writes") {
  const std::string queries = "time,op,table\n1711375200,read,dw.t\n";
  const std::string trail = trail_file(glue_reads_and_adds());
  const Lines expected{"0 read dw.t", "10 add_partition dw.t[2024-03-24]"};
  CHECK(TestLogs().add(queries).add(trail).events() == expected);
  CHECK(TestLogs().add(trail).add(queries).events() == expected);
}

TEST_CASE("an update in Glue is known by what it changes") {
  const auto table = [](int second, std::string_view call, std::string_view name,
                        std::string_view column, std::string_view parameters) {
    return glue_call(second, call,
                     fmt::format(R"("tableInput":{{"name":"{}","parameters":{{{}}},)"
                                 R"("storageDescriptor":{{"columns":[{{"name":"{}"}}]}}}})",
                                 name, parameters, column));
  };
  const Lines records{
      table(0, "CreateTable", "t", "a", R"("numFiles":"1","totalSize":"10")"),
      table(1, "UpdateTable", "t", "a", R"("numFiles":"2","totalSize":"20")"),
      table(2, "UpdateTable", "t", "a", R"("numFiles":"2","totalSize":"20","comment":"x")"),
      table(3, "UpdateTable", "t", "b", R"("numFiles":"2","totalSize":"20")"),
      table(4, "UpdateTable", "ice", "a", R"("metadata_location":"1.json")"),
      table(5, "UpdateTable", "ice", "a", R"("metadata_location":"1.json","comment":"x")"),
      table(6, "UpdateTable", "ice", "a", R"("metadata_location":"2.json")"),
      glue_call(7, "DeletePartition", R"("tableName":"p","partitionValues":["1","a/b"])"),
      glue_call(8, "DeleteTable", R"("name":"t")")};
  CHECK(TestLogs().add(trail_file(records)).writes() ==
        Lines{"create_table dw.t", "append_file dw.t", "alter_schema dw.t",
              "commit_snapshot dw.ice", "commit_snapshot dw.ice", "drop_partition dw.p[1/a%2Fb]",
              "drop_table dw.t"});
}

TEST_CASE("calls to S3 give listings, appends and overwrites") {
  const auto put = [](int second, std::string_view file, int bytes) {
    return trail_record(
        "s3", second, "PutObject",
        fmt::format(R"("bucketName":"lake","key":"dw.db/t/dt=1/{}")", file),
        fmt::format(R"("additionalEventData":{{"bytesTransferredIn":{}}},)", bytes));
  };
  const Lines records{
      put(600, "a", 200),
      put(0, "a", 100),
      put(1, "_SUCCESS", 0),
      put(900, "b", 300),
      trail_record("s3", 300, "ListObjects",
                   R"("bucketName":"lake","prefix":"dw.db/t/dt=1/","delimiter":"/")"),
      trail_record("ssm", 2, "PutParameter", "")};
  CHECK(events_in(trail_file(records)) ==
        Lines{"0 add_partition dw.t[dt=1] 100", "300 read dw.t[dt=1]",
              "600 overwrite_in_place dw.t[dt=1] 200", "900 append_file dw.t[dt=1] 300"});
}

TEST_CASE("a bad record of CloudTrail's is an error at its line") {
  const std::string good = glue_call(0, "GetTable", R"("name":"t")");
  CHECK_THAT(error_in_log(good + "\n" + absl::StrReplaceAll(good, {{"2024-03", "2024-13"}})),
             has(":2: the time"));
  CHECK_THAT(error_in_log(trail_file({good, good}).substr(0, good.size() + 40)),
             has(":1: is not valid JSON"));
}

}  // namespace lakesim
