#include "tests/workloads/logs/access_log_testing.h"
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

const std::string kPart = "dw.db/t/dt=1/part-0";

// A line of the kind that has no request of its own, and whose key is encoded only once.
std::string internal_line(std::string_view operation, std::string_view key,
                          std::string_view version = "-") {
  return fmt::format(
      "o lake [01/Mar/2024:01:00:00 +0000] - AmazonS3 X1 {} {} \"-\" - - - 7 - - \"-\" \"-\" {} "
      "aG9zdA== - - - - - - -\n",
      operation, key, version);
}

}  // namespace

TEST_CASE("an access log's puts, copies, uploads and deletes become the lake's writes") {
  const std::string log =
      access_log({{0, "PUT.OBJECT", kPart, 10},
                  {100, "COPY.OBJECT", "dw.db/t/dt=1/part-1", 20},
                  {190, "POST.UPLOADS", kPart},
                  {195, "PUT.PART", kPart, 5},
                  {200, "POST.UPLOAD", kPart, 30},
                  {300, "DELETE.OBJECT", kPart, 30},
                  {400, "PUT.OBJECT", "dw.db/t/dt=1/_SUCCESS", 0},
                  {.second = 500, .operation = "PUT.OBJECT", .key = kPart, .status = 403}});
  CHECK(events_in(log) == Lines{"0 add_partition dw.t[dt=1] 10", "100 append_file dw.t[dt=1] 20",
                                "200 overwrite_in_place dw.t[dt=1] 30",
                                "300 replace_files dw.t[dt=1]"});
  const LogAccount account = TestLogs().add(log).facts().accounts[0];
  CHECK(account.format == "s3_access");
  CHECK(account.rows_used == 4);
  CHECK(rows_skipped(account, "request that did not succeed") == 1);
}

TEST_CASE("an upload takes effect at its end, and a read in that second shows no earlier file") {
  CHECK(events_in(access_log({{0, "PUT.OBJECT", "dw.db/u/a", 1},
                              {51, "HEAD.OBJECT", kPart, 10},
                              {.second = 10,
                               .operation = "PUT.OBJECT",
                               .key = kPart,
                               .size = 10,
                               .milliseconds = 41'754}})) ==
        Lines{"0 append_file dw.u 1", "51 add_partition dw.t[dt=1] 10"});
}

TEST_CASE("a read shows that a key and its partition were there before the log") {
  CHECK(TestLogs()
            .add(access_log({{0, "GET.OBJECT", kPart, 10},
                             {100, "PUT.OBJECT", "dw.db/t/dt=1/part-1", 20},
                             {200, "PUT.OBJECT", kPart, 30}}))
            .writes() == Lines{"append_file dw.t[dt=1] 20", "overwrite_in_place dw.t[dt=1] 30"});
}

TEST_CASE("a key is the same whether the log encodes it once or twice") {
  const std::string twice = access_log({{0, "PUT.OBJECT", "dw.db/t/at=1%3A2 a+b/f", 10}});
  REQUIRE_THAT(twice, has(" dw.db/t/at%253D1%25253A2%2520a%252Bb/f "));
  const std::string once =
      absl::StrReplaceAll(twice, {{"%253D1%25253A2%2520a%252B", "%3D1%253A2%20a%2B"}});
  const std::string batch = internal_line("BATCH.DELETE.OBJECT", "dw.db/t/at%3D1%253A2+a%2Bb/f");
  const Lines expected{"add_partition dw.t[at=1%3A2 a+b] 10", "replace_files dw.t[at=1%3A2 a+b]"};
  CHECK(TestLogs().add(twice + batch).writes() == expected);
  CHECK(TestLogs().add(once + batch).writes() == expected);
}

TEST_CASE("deleting an old version leaves the table as it is") {
  const std::string put = access_log({{0, "PUT.OBJECT", "dw.db/t/f", 10}});
  CHECK(events_in(put + internal_line("S3.EXPIRE.OBJECT", "dw.db/t/f", "v1") +
                  access_log({{9, "DELETE.OBJECT", "dw.db/t/f", 7, "user/a", "?versionId=v0"}}))
            .size() == 1);
  CHECK(events_in(put + internal_line("S3.EXPIRE.OBJECT", "dw.db/t/f")).size() == 2);
  CHECK(events_in(put + internal_line("S3.CREATE.DELETEMARKER", "dw.db/t/f", "v2")).size() == 2);
}

TEST_CASE("bucket logs are one history, in which each change counts once") {
  const std::string first = access_log({{0, "PUT.OBJECT", kPart, 10}});
  const std::string second = access_log({{600, "POST.UPLOAD", kPart, 30}}, 1);
  const Lines expected{"add_partition dw.t[dt=1] 10", "overwrite_in_place dw.t[dt=1] 30"};
  CHECK(TestLogs().add(second).add(first).writes() == expected);
  CHECK(TestLogs().add(first + second + first + second).writes() == expected);

  // The list dates the multipart upload by its start, five minutes before the access log does.
  const std::string versions = kPart + "\t2024-03-01T00:05:00+00:00\t30\tv2\n" + kPart +
                               "\t2024-03-01T00:00:01+00:00\t10\tv1\n";
  CHECK(TestLogs().add(first + second).add(versions).writes() == expected);
  CHECK(TestLogs().add(versions).add(versions).writes() == expected);
}

TEST_CASE("one key in two buckets is not overwritten") {
  CHECK(TestLogs()
            .add(access_log({{0, "PUT.OBJECT", "dw.db/t/f", 1},
                             {100, "PUT.OBJECT", "dw.db/t/f", 1, "user/etl", "", "replica"}}))
            .facts()
            .writes[Action::overwrite_in_place] == 0);
}

TEST_CASE("listings of a table's folders are the queries, unless another log has queries") {
  const std::string log =
      access_log({{0, "GET.BUCKET", "dw.db/t/dt=1/", -1, "assumed-role/bi/s1"},
                  {1, "GET.BUCKET", "dw.db/t/dt=1/h=1/", -1, "assumed-role/bi/s1"},
                  {1, "GET.BUCKET", "dw.db/t/dt=1/h=2", -1, "assumed-role/bi/s2"},
                  {3, "GET.BUCKET", "dw.db/t/dt=1/h=2/", -1, "user/a", "&continuation-token=x"},
                  {4, "GET.BUCKET", "dw.db/t/dt=1/h=2/", -1, "user/a", "&max-keys=2"},
                  {5, "GET.BUCKET", "dw.db/", -1, "user/a"},
                  {6, "PUT.OBJECT", "dw.db/t/dt=1/h=3/f", 5},
                  {7, "GET.OBJECT", "dw.db/i/metadata/1.metadata.json", 5}});
  CHECK(events_in(log) ==
        Lines{"0 read dw.t[dt=1/h=1,dt=1/h=2]", "5 add_partition dw.t[dt=1/h=3] 5", "6 read dw.i"});
  CHECK(TestLogs().add(log).facts().streams[0].name == "bi");

  const TraceFacts facts =
      TestLogs().add(log).add("time,op,table\n2024-03-01 00:00:00Z,read,dw.t\n").facts();
  CHECK(facts.queries == 1);
  CHECK_THAT(facts.notes.at(0), has("4 listings"));
}

TEST_CASE("a bad line of an access log gives its line and cause") {
  const std::string good = access_log({{0, "PUT.OBJECT", kPart, 10}});
  const auto error_with = [&](const std::string& from, const std::string& to) {
    return error_in_log(good + absl::StrReplaceAll(good, {{from, to}}));
  };
  CHECK_THAT(error_in_log(good + good.substr(0, 200)), has("log0:2: ") && has("not a whole line"));
  CHECK_THAT(error_with("912 10", "912 ten"), has("log0:2: the object size 'ten'"));
  CHECK_THAT(error_with("01/Mar", "41/Mar"), has("log0:2: the time '41/Mar/2024"));
  CHECK(error_with(" HTTP/1.1", "?a=\" b HTTP/1.1") == "no error");
  CHECK(events_in("junk\n" + good, {.skip_malformed = true}).size() == 1);
}

}  // namespace lakesim
