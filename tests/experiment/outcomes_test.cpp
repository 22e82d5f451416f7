// Small logs whose results are worked out by hand: writes, and what they do to queries.
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// The outcome of a log's last query, given that all the others are correct.
std::string last_outcome(const std::string& rows, const std::string& policy = "{}",
                         const std::string& rest = "") {
  const Cell cell = replay_of(rows, policy, rest);
  REQUIRE(cell.incidents.size() <= 1);
  return cell.incidents.empty() ? "correct" : std::string(name_of(cell.incidents[0].outcome));
}

const std::string kCsvTable = "tables: {t: {format: csv, file_size: 1000B, row_size: 10B}}\n";

}  // namespace

TEST_CASE("each action misleads a cache in its own way") {
  const auto after = [](const std::string& action, const std::string& policy = "{}") {
    return last_outcome("0,read,t;1," + action + ",t;2,read,t;", policy,
                        "tables: {t: {partitions: 2}}");
  };
  CHECK(after("alter_schema") == "stale");
  CHECK(after("add_partition") == "stale");
  CHECK(after("append_file") == "stale");
  CHECK(after("move_partition") == "stale");
  CHECK(after("commit_snapshot") == "stale");
  CHECK(after("replace_files") == "failed");
  CHECK(after("drop_partition") == "failed");
  CHECK(after("overwrite_in_place") == "correct");
  CHECK(after("drop_partition", "{tiers: {files: {enabled: false}}}") == "failed");
  CHECK(after("drop_partition", "{tiers: {partitions: {enabled: false}}}") == "correct");
  CHECK(after("commit_snapshot", "{tiers: {schema: {enabled: false}}}") == "correct");
  CHECK(after("move_partition", "{tiers: {partitions: {enabled: false}}}") == "correct");
}

TEST_CASE("a file that grew is read short by its listed length, and one that shrank is whole") {
  const Cell cell = replay_of("0,read,t;1,overwrite_in_place,t,,1500;2,read,t;", "{}", kCsvTable);
  CHECK(value_in(cell, "short_read_rate") == 0.5);
  CHECK(value_in(cell, "rows_lost") == 49);
  CHECK(value_in(cell, "races_stale_length") == 1);
  CHECK(last_outcome("0,read,t;1,overwrite_in_place,t,,500;2,read,t;", "{}", kCsvTable) ==
        "correct");
}

TEST_CASE("a write at the very time of a read comes first") {
  const Scratch scratch;
  const auto rate_with = [&](const std::string& delay) {
    const auto log =
        scratch.write("log.csv", "time,op,table,size\n0,read,t,\n5,overwrite_in_place,t,2000\n");
    return value_in(results_of(kCsvTable + "policies: {p: {enabled: false}}\nreplay: {file: " +
                               log.string() + ", read_delay: " + delay + "}")
                        .cells.front(),
                    "short_read_rate");
  };
  CHECK(rate_with("5s") == 1);
  CHECK(rate_with("4.999s") == 0);
}

TEST_CASE("data age counts only writes that the query missed and would have read") {
  const Cell names = replay_of(
      "0,read,t,a;10,add_partition,t,b;20,add_partition,t,c;25,read,t,a;30,read,t,c;", "{}");
  CHECK(value_in(names, "stale_query_rate") == Approx(1.0 / 3));
  CHECK(value_in(names, "data_age_max_s") == 10);
  CHECK(value_in(names, "staleness_max_s") == 20);
  CHECK(value_in(names, Tier::partitions, "lookups") == 2);

  const Cell files =
      replay_of("0,read,t;10,overwrite_in_place,t;20,append_file,t;25,read,t;", "{}");
  CHECK(value_in(files, "data_age_max_s") == 5);
}

TEST_CASE("the latest partition of an old list is as old as the list") {
  const Cell cell = results_of(R"(
duration: 5h
replications: 1
tables: {t: {partitions: 1, fresh_within: 1h}}
queries: {q: {tables: t, arrival: {every: 270m, at: 0s}, select: {latest: 1}}}
writes: {w: {tables: t, schedule: {every: 1h, at: 1h}, action: add_partition}}
policies: {p: {}})")
                        .cells.front();
  CHECK(value_in(cell, "data_age_max_s") == 3.5 * 3600);
  CHECK(value_in(cell, "acceptable_rate") == 0.5);
}

TEST_CASE("a stale answer is acceptable up to and including fresh_within") {
  const Cell cell = replay_of("0,read,t;1,alter_schema,t;11,read,t;12,read,t;", "{}",
                              "tables: {t: {fresh_within: 10s}}");
  CHECK(value_in(cell, "acceptable_rate") == Approx(2.0 / 3));
}

TEST_CASE("retention deletes what a write displaced") {
  const auto with = [](const std::string& action, const std::string& retention) {
    return last_outcome("0,read,t;100,read,t;", "{}",
                        "tables: {t: {partitions: 1}}\nwrites: {w: {tables: t, schedule: {at: 50s},"
                        " action: " +
                            action + ", retention: " + retention + "}}");
  };
  for (const char* action : {"add_partition", "move_partition", "commit_snapshot"}) {
    INFO(action);
    CHECK(with(action, "50s") == "failed");
    CHECK(with(action, "51s") == "stale");
  }
}

TEST_CASE("files grow from write to write") {
  const Cell cell = replay_of("0,read,t;25,read,t;", "{}", kCsvTable + R"(
writes: {w: {tables: t, schedule: {every: 10s, at: 10s}, action: overwrite_in_place,
             file_size: {grow: 10%}}})");
  CHECK(value_in(cell, "rows_lost") == 121 - 101);
}

TEST_CASE("a log's partitions follow the rules for names") {
  // b and a exist from the start, so a is the oldest; c is added; z is created by its write.
  const Cell cell = replay_of(
      "0,append_file,t,b;0,read,t,b;1,add_partition,t,b;2,add_partition,t,c;"
      "3,drop_partition,t;4,drop_partition,t,a;"
      "5,read,t;6,append_file,t,a;7,read,t;",
      "{enabled: false}", "tables: {t: {partitions: 99}}");
  CHECK(value_in(cell, Tier::partitions, "lookups") == 1 + 2 + 3);
}

TEST_CASE("a name that is dropped and added again is the same key") {
  const Cell cell = replay_of("0,read,t,a;1,drop_partition,t,a;2,add_partition,t,a;3,read,t,a;",
                              "{tiers: {partition_names: {enabled: false}}}");
  CHECK(value_in(cell, Tier::partitions, "hits") == 1);
  CHECK(value_in(cell, "failed_rate") == 0.5);
}

TEST_CASE("a join has one outcome, and each group is judged by its own tables") {
  const Cell cell =
      replay_of("0,read,a,,,q1;0,read,b,,,q1;1,alter_schema,b;2,read,a,,,q2;2,read,b,,,q2;", "{}",
                "tables: {a: {}, b: {}}");
  CHECK(value_in(cell, "queries") == 2);
  CHECK(value_in(cell, "stale_query_rate") == 0.5);
  CHECK(value_in(cell.tables[0], "stale_query_rate") == 0);
  CHECK(value_in(cell.tables[1], "stale_query_rate") == 0.5);
}

TEST_CASE("a listing taken in the middle of a write stays partial for its whole TTL") {
  const std::string rest = R"(
tables: {t: {files_per_partition: 4, format: csv, file_size: 1000B, row_size: 10B}}
writes: {w: {tables: t, schedule: {at: 10s}, action: replace_files, commit: file_by_file, takes: 40s}}
)";
  const std::string log = "0,read,z;25,read,t;500,read,t;";
  CHECK(value_in(replay_of(log, "{ttl: 1h}", rest), "rows_lost") == 2 * 300);
  CHECK(value_in(replay_of(log, "{ttl: 1m}", rest), "rows_lost") == 300);
  const Cell waited = replay_of(log, "{reader: {wait_for_marker: true}}", rest);
  CHECK(value_in(waited, "correct_rate") == 1);
  CHECK(value_in(waited, "planning_p99_s") == 25);
}

TEST_CASE("an append does not make a half-done write whole") {
  const auto lost_with = [](const std::string& how) {
    return value_in(
        replay_of("0,read,z;20,append_file,t;25,read,t;99,read,t;", "{enabled: false}", R"(
tables: {t: {files_per_partition: 4, format: csv, file_size: 1000B, row_size: 10B}}
writes: {w: {tables: t, schedule: {at: 10s}, action: replace_files, )" + how + "}}"),
        "rows_lost");
  };
  CHECK(lost_with("intermediate: {rows: 50%, lasts: 40s}") == 200);
  CHECK(lost_with("commit: file_by_file, takes: 40s") == 300);
}

TEST_CASE("calls that fail are reported even if the log has no writes") {
  const Cell cell = replay_of("0,read,a;100,read,b;", "{}",
                              "metastore: {outages: {at: 0s, lasts: 9s}, attempts: 1}");
  CHECK(value_in(cell, "call_failed_rate") == 0.5);
}

TEST_CASE("a log with no writes leaves staleness unknown") {
  const Cell cell = replay_of("0,read,t;1,read,t;", "{}");
  for (const char* metric : {"stale_lookup_rate", "short_read_rate", "correct_rate", "rows_lost"}) {
    CHECK_FALSE(cell.summary[metric].value);
  }
  CHECK(value_in(cell, "hit_rate") == 0.5);
}

}  // namespace lakesim
