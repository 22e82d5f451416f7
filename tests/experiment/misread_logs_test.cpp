// Ordinary logs that are easy to misread, and the properties that hold for any log.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

Results replayed_files(const std::vector<std::string>& files,
                       const std::string& policy = "{ttl: 15m}", const std::string& rest = "") {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const std::string& file : files) {
    paths.push_back((source_path("tests/data/misread") / file).string());
  }
  return results_of(fmt::format("replay: ['{}']\npolicies: {{p: {}}}\n{}", fmt::join(paths, "', '"),
                                policy, rest));
}

double stale_share(const std::vector<std::string>& files, const std::string& policy = "{ttl: 1h}") {
  return value_in(replayed_files(files, policy).cells.front(), "stale_query_rate");
}

std::vector<double> headline_figures(const Results& results) {
  std::vector<double> figures;
  for (const char* column : {"queries", "hit_rate", "metastore_calls_per_s", "stale_query_rate"}) {
    figures.push_back(results.cells.front().summary.column(column).value_or(-1));
  }
  return figures;
}

struct LogRow {
  int time = 0;
  std::string op;
  std::string table;
  std::string partition;
};

// Ten minutes of reads and writes on two tables, in time order.
std::vector<LogRow> any_log_rows() {
  std::vector<LogRow> rows{{0, "read", "dw.a", "day=8"}, {0, "read", "dw.b", "day=8"}};
  for (int time = *rc::gen::inRange(1, 40); time < 600; time += *rc::gen::inRange(1, 40)) {
    rows.push_back(
        {time,
         *rc::gen::element<std::string>("read", "read", "read", "add_partition", "append_file",
                                        "replace_files", "drop_partition"),
         *rc::gen::element<std::string>("dw.a", "dw.b"),
         fmt::format("day={}", *rc::gen::inRange(8, 12))});
  }
  rows.push_back({600, "read", "dw.a", "day=8"});
  return rows;
}

Results replayed_rows(const std::vector<std::vector<LogRow>>& logs) {
  const Scratch scratch;
  std::vector<std::string> files;
  for (const std::vector<LogRow>& rows : logs) {
    std::string text = "time,op,table,partition\n";
    for (const LogRow& row : rows) {
      text += fmt::format("{},{},{},{}\n", row.time, row.op, row.table, row.partition);
    }
    files.push_back(scratch.write(fmt::format("{}.csv", files.size()), text).string());
  }
  return replayed_files(files, "{ttl: 1h}");
}

}  // namespace

TEST_CASE("a week of reads and writes gives one result, however its logs are kept") {
  const auto timed =
      headline_figures(replayed_files({"q.csv.gz", "w_all.csv"}, "{ttl: 15m}",
                                      "metastore: {preset: hive}\nobject_store: {preset: s3}"));
  CHECK(timed[1] == Approx(0.75).margin(0.005));
  CHECK(timed[2] == Approx(0.00417).margin(0.000005));
  CHECK(timed[3] == Approx(0.0081).margin(0.00005));

  const auto clean = headline_figures(replayed_files({"q.csv.gz", "w_all.csv"}));
  for (const auto& files : std::vector<std::vector<std::string>>{
           {"ids_unique.csv.gz", "w_all.csv"},
           {"ids_daily.csv.gz", "w_all.csv"},
           {"ids_dash.csv.gz", "w_all.csv"},
           {"ids_unique.csv.gz", "ids_unique.csv.gz", "w_all.csv", "w_all.csv"},
           {"q.csv.gz", "w_prefix.csv"},
           {"q.csv.gz", "s3_plain.json"},
           {"q.csv.gz", "s3_iceberg.json"},
           {"q.csv.gz", "s3_old.json"},
           {"q.csv.gz", "w_longer.csv"},
           {"outlier.csv.gz", "w_all.csv"},
           {"q.csv.gz", "w_all.csv", "s3_plain.json"}}) {
    CAPTURE(files);
    CHECK(headline_figures(replayed_files(files)) == clean);
  }
}

TEST_CASE(
    "time that the log of writes does not cover is not measured, unless there is a duration") {
  const std::string policy = "{ttl: 6h}";
  const Results cut = replayed_files({"q.csv.gz", "w_last55.csv"}, policy);
  CHECK(value_in(cut.cells.front(), "stale_query_rate") ==
        Approx(stale_share({"q.csv.gz", "w_all.csv"}, policy)).epsilon(0.15));
  CHECK_THAT(fmt::format("{}", fmt::join(cut.log_notes, " ")),
             has("It runs from the first write in"));
  CHECK(value_in(replayed_files({"q.csv.gz", "w_last55.csv"}, policy, "duration: 7d").cells.front(),
                 "queries") == value_in(replayed_files({"q.csv.gz"}).cells.front(), "queries"));
}

TEST_CASE("a read that asks for a partition before it is added does not hide the add") {
  const std::string file = GENERATE("with_poll.csv", "audit_with_poll.log");
  CHECK(stale_share({file}) == Approx(1.0 / 3));
}

TEST_CASE("the engine's own writes invalidate its caches") {
  CHECK(stale_share({"trino_own_insert.jsonl"}) == Approx(0.9));
  CHECK(stale_share({"trino_own_insert.jsonl"}, "{ttl: 1h, invalidate_on: own_writes}") == 0);
}

TEST_CASE("the newest partition is the one with the highest number") {
  const double padded = stale_share({"order_pad.csv.gz"});
  CHECK(padded > 0.4);
  CHECK(stale_share({"order_nopad.csv.gz"}) == padded);
}

TEST_CASE("compressed notifications are read as plain ones are") {
  const std::string file = GENERATE("notifications_gzip.tsv", "notifications_plain.tsv");
  CHECK(stale_share({"notifications_reads.csv", file}) == 0.5);
}

TEST_CASE("Hive 4's and ByConity's names are of one table") {
  const std::string file = GENERATE("audit_hive4.log");
  const Cell cell =
      replayed_files({file}, "{ttl: 1h}", "tables: {orders: {match: dw.orders}}").cells.front();
  CHECK(value_in(cell, "queries") == 3);
  CHECK(value_in(cell, Tier::schema, "hit_rate") == Approx(2.0 / 3));
}

TEST_CASE("tables that are dropped, or are very large, are read") {
  CHECK(value_in(replayed_files({"drop_table.csv"}).cells.front(), "failed_rate") == 0.5);
  const Scratch scratch;
  for (const auto& catalog : {source_path("tests/data/misread/catalog_large.tsv"),
                              scratch.write("large.csv", "table,partitions\ndb.t,6600000\n")}) {
    const Results results =
        replayed_files({"with_poll.csv"}, "{ttl: 1h}", "catalog: '" + catalog.string() + "'");
    CHECK(value_in(results.cells.front(), "stale_query_rate") == Approx(1.0 / 3));
  }
}

TEST_CASE("writes that match no table that is read leave staleness unknown") {
  CHECK(!replay_of("0,read,dw.a;1,append_file,dw.b;2,read,dw.a;", "{ttl: 1h}")
             .summary.column("stale_query_rate"));
}

TEST_CASE("repeating, splitting, shifting or prefixing logs changes nothing") {
  CHECK(rc::check([] {
    const std::vector<LogRow> rows = any_log_rows();
    const auto plain = headline_figures(replayed_rows({rows}));
    RC_ASSERT(headline_figures(replayed_rows({rows, rows})) == plain);

    auto cut = rows.begin() + *rc::gen::inRange<std::ptrdiff_t>(2, std::ssize(rows));
    RC_ASSERT(headline_figures(replayed_rows({{cut, rows.end()}, {rows.begin(), cut}})) == plain);

    std::vector<LogRow> reads;
    std::vector<LogRow> writes;
    for (LogRow row : rows) {
      row.time += 1'700'000'000;
      row.table = *rc::gen::element<std::string>("", "hive.", "42.hive$$") + row.table;
      (row.op == "read" ? reads : writes).push_back(row);
    }
    RC_ASSERT(headline_figures(replayed_rows({reads, writes, writes})) == plain);
  }));
}

// With a TTL longer than the log, an earlier look-up can only leave an older entry.
TEST_CASE("an extra read never lowers the staleness of the other queries") {
  CHECK(rc::check([] {
    std::vector<LogRow> rows = any_log_rows();
    const auto stale_queries = [&] {
      const auto figures = headline_figures(replayed_rows({rows}));
      return std::llround(figures[0] * std::max(figures[3], 0.0));
    };
    const auto before = stale_queries();
    LogRow extra = *rc::gen::elementOf(rows);
    extra.op = "read";
    extra.time = *rc::gen::inRange(0, extra.time + 1);
    rows.push_back(extra);
    RC_ASSERT(stale_queries() >= before);
  }));
}

TEST_CASE("a statement that reads only metadata lists no files") {
  const auto listing_load = [](const std::string& sql) {
    const Scratch scratch;
    const std::string log = fmt::format("event_time,query\n0,{0}\n100,{0}\n", sql);
    const Results results =
        replayed_files({scratch.write("log.csv", log).string()}, "{enabled: false}");
    REQUIRE(value_in(results.cells.front(), "metastore_calls_per_s") > 0);
    return value_in(results.cells.front(), "list_calls_per_s");
  };
  CHECK(listing_load("SELECT * FROM dw.t") > 0);
  CHECK(listing_load("DESCRIBE dw.t") == 0);
}

}  // namespace lakesim
