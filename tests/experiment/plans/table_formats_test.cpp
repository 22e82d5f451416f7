// The plans of Iceberg and Delta, against what PyIceberg and delta-rs were measured to open.
#include <fmt/format.h>

#include "io/rows.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// Each query's look-ups of metadata files, and how many of them missed, in order of arrival.
std::vector<LookupCounts> objects_opened(const std::filesystem::path& log,
                                         const std::string& table) {
  const std::string yaml = fmt::format(
      "{{replay: '{}', duration: 1d, replications: 1, metastore: {{preset: instant}}, "
      "object_store: "
      "{{preset: instant}}, tables: {{all: {{match: '*', {}}}}}, policies: {{p: {{enabled: false, "
      "tiers: {{metadata_files: {{enabled: true}}}}}}}}}}",
      log.string(), table);
  std::vector<LookupCounts> opened;
  const Registries registries;
  Inputs inputs(registries);
  const auto watcher = [&](const Job& /*job*/) {
    return [&](const QueryReport& query) { opened.push_back(query.lookups[Tier::metadata_files]); };
  };
  run_experiment({"formats", parse_yaml(yaml, "formats.yaml")}, inputs, {.watcher = watcher});
  return opened;
}

// Makes one commit a minute, each of the rows "op,partition", with a read of day 3 after each.
// Returns how many metadata files each read opens.
std::vector<std::int64_t> opened_after_each(const std::vector<std::vector<std::string>>& commits,
                                            const std::string& table) {
  std::string log = "time,table,query_id,op,partition\n";
  for (std::size_t i = 0; i < commits.size(); ++i) {
    for (const std::string& row : commits[i]) {
      log += fmt::format("{},dw.orders,w{},{}\n", 60 * i, i, row);
    }
    log += fmt::format("{},dw.orders,r{},read,dt=3\n", 60 * i, i);
  }
  const Scratch scratch;
  std::vector<std::int64_t> opened;
  for (const LookupCounts& counts : objects_opened(scratch.write("log.csv", log), table)) {
    opened.push_back(counts.hits + counts.misses);
  }
  return opened;
}

// The history that both libraries were given: six days, two more appends, an overwrite, the
// deletion of a day, and the deletion of one row.
const std::vector<std::vector<std::string>> kRecordedHistory{
    {"add_partition,dt=1"}, {"add_partition,dt=2"},
    {"add_partition,dt=3"}, {"add_partition,dt=4"},
    {"add_partition,dt=5"}, {"add_partition,dt=6"},
    {"append_file,dt=3"},   {"append_file,dt=1", "append_file,dt=6"},
    {"replace_files,dt=3"}, {"drop_partition,dt=1"},
    {"replace_files,dt=4"}};

// One table, read every 30 s for 100 s. Writes are "ACTION@TIME", with any further options.
Cell reads_of_table(const std::string& table, const std::vector<std::string>& writes,
                    const std::string& policy, const std::string& rest = "") {
  std::string streams;
  for (std::size_t i = 0; i < writes.size(); ++i) {
    const std::size_t at = writes[i].find('@');
    const std::size_t more = std::min(writes[i].find(','), writes[i].size());
    streams += fmt::format("w{}: {{tables: t, action: {}, schedule: {{at: {}}}{}}},", i,
                           writes[i].substr(0, at), writes[i].substr(at + 1, more - at - 1),
                           writes[i].substr(more));
  }
  return results_of(
             fmt::format("duration: 100s\nreplications: 1\ntables: {{t: {{{}}}}}\n"
                         "queries: {{q: {{tables: t, arrival: {{every: 30s, at: 0s}}, "
                         "select: {{latest: 1}}}}}}\nwrites: {{{}}}\npolicies: {{p: {}}}\n{}",
                         table, streams, policy, rest))
      .cells.front();
}

}  // namespace

TEST_CASE("Iceberg plans open exactly the objects that PyIceberg opened on a random history") {
  const auto folder = source_path("tests/data/table_formats/random_history");
  const std::vector<LookupCounts> opened =
      objects_opened(folder / "events.csv", "table_format: iceberg");
  Input plans(folder / "plans.csv");
  const std::vector<WantedColumn> columns{{{"objects_opened"}}, {{"objects_first_opened"}}};
  std::size_t query = 0;
  for (const auto rows = open_rows(plans, columns); rows->next(); ++query) {
    CAPTURE(query);
    REQUIRE(query < opened.size());
    REQUIRE(opened[query].hits + opened[query].misses == parse<std::int64_t>((*rows)[0]));
    REQUIRE(opened[query].misses == parse<std::int64_t>((*rows)[1]));
  }
  CHECK(query == opened.size());
}

TEST_CASE("Iceberg plans follow the recorded overwrites and deletes") {
  const std::vector<std::int64_t> opened =
      opened_after_each(kRecordedHistory, "table_format: iceberg");
  // From the sixth commit on: metadata.json, the manifest list, and 1, 2, 3, 2, 1 and 1 manifests.
  CHECK(std::vector(opened.begin() + 5, opened.end()) ==
        std::vector<std::int64_t>{3, 4, 5, 4, 3, 3});
}

TEST_CASE("a commit that adds files and then removes them leaves no manifest") {
  CHECK(opened_after_each({{"add_partition,dt=1"}, {"add_partition,dt=3", "drop_partition,dt=3"}},
                          "table_format: iceberg")
            .back() == 2);
}

TEST_CASE("the rows of one commit are one commit, whatever their times and order") {
  const Scratch scratch;
  const auto log = scratch.write("log.csv", R"(time,table,query_id,op,partition
0,dw.t,a,add_partition,dt=1
10,dw.t,b,add_partition,dt=2
11,dw.t,c,append_file,dt=1
12,dw.t,b,add_partition,dt=3
13,dw.t,r1,read,
14,dw.t,c,append_file,dt=1
14,dw.t,b,add_partition,dt=4
14,dw.t,c,append_file,dt=1
15,dw.t,r2,read,
1000,dw.t,b,append_file,dt=1
1001,dw.t,r3,read,
)");
  // Each commit adds one manifest, or one log file. The last row is too late to be part of b.
  const auto [format, others] =
      GENERATE(table<std::string, std::int64_t>({{"iceberg", 2}, {"delta", 0}}));
  std::vector<std::int64_t> commits;
  for (const LookupCounts& counts : objects_opened(log, "table_format: " + format)) {
    commits.push_back(counts.hits + counts.misses - others);
  }
  CHECK(commits == std::vector<std::int64_t>{1, 3, 4});
}

TEST_CASE("Delta's log retention deletes the files that an old listing names") {
  const Cell cell = reads_of_table(
      "table_format: delta, history: {checkpoint_every: 1, log_retention: 10s}",
      {"append_file@10s", "append_file@70s"}, "{tiers: {metadata_files: {enabled: false}}}");
  CHECK(value_in(cell, "failed_rate") == 0.25);
  CHECK(value_in(cell, "failed_rate_high") > 0.25);
}

TEST_CASE("manifests merge at 100, unless appends are fast") {
  std::vector<std::vector<std::string>> commits(120, {"append_file,dt=3"});
  commits.front() = {"add_partition,dt=3"};
  const auto merging = opened_after_each(commits, "table_format: iceberg");
  CHECK(merging[98] == 2 + 99);
  CHECK(merging[99] == 2 + 1);
  CHECK(merging[119] == 2 + 21);
  const std::string fast = "table_format: iceberg, history: {merge_manifests_at: unlimited}";
  CHECK(opened_after_each(commits, fast)[119] == 2 + 120);
}

TEST_CASE("Delta plans open the newest checkpoint and each later commit") {
  auto commits = kRecordedHistory;
  commits.push_back({"compact,"});
  // Spark writes its first checkpoint at version 10, where delta-rs wrote it at 9.
  CHECK(opened_after_each(commits, "table_format: delta") ==
        std::vector<std::int64_t>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 1, 2});
}

TEST_CASE("a table format makes no partition calls, and lists no data") {
  const Cell iceberg = reads_of_table("partitions: 5", {"commit_snapshot@10s"}, "{enabled: false}");
  CHECK(value_in(iceberg, "metastore_calls_per_s") == Approx(0.04));
  CHECK(value_in(iceberg, "list_calls_per_s") == 0);
  CHECK(value_in(iceberg, "get_calls_per_s") == Approx((3 + 3 * 4) / 100.0));
  CHECK(value_in(iceberg, "requests_per_s") == Approx(0.19));
  const Cell delta = reads_of_table("table_format: delta, partitions: 5", {}, "{enabled: false}");
  CHECK(value_in(delta, "list_calls_per_s") == Approx(0.04));
  CHECK(value_in(delta, "get_calls_per_s") == Approx(4 * 5 / 100.0));
}

TEST_CASE("a REST catalog returns metadata.json with the pointer") {
  const Cell cell =
      reads_of_table("table_format: iceberg", {}, "{enabled: false}", "metastore: {preset: rest}");
  CHECK(value_in(cell, "get_calls_per_s") == Approx(4 * 2 / 100.0));
}

TEST_CASE("an old snapshot is stale only if the query's own rows have changed") {
  const std::string table =
      GENERATE("table_format: iceberg, partitions: 3", "table_format: delta, partitions: 3");
  const auto stale_after = [&](const std::string& write) {
    const Cell cell = reads_of_table(table, {write}, "{}");
    CHECK(value_in(cell, "stale_query_rate") + value_in(cell, "correct_rate") == 1);
    return value_in(cell, "stale_query_rate");
  };
  CHECK(stale_after("append_file@40s") == 0.5);
  CHECK(stale_after("overwrite_in_place@40s") == 0.5);
  CHECK(stale_after("add_partition@40s") == 0.5);
  CHECK(stale_after("alter_schema@40s") == 0.5);
  CHECK(stale_after("compact@40s") == 0);
  CHECK(stale_after("append_file@40s, select: {oldest: 1}") == 0);
}

TEST_CASE("a logged commit of unknown partitions makes every query stale") {
  const std::string reads = "0,read,t,d=1;0,read,t,d=2;9,read,t,d=1;";
  const auto stale = [&](const std::string& write) {
    return value_in(replay_of(reads + write, "{}"), "stale_query_rate");
  };
  CHECK(stale("5,commit_snapshot,t;") == Approx(1.0 / 3));
  CHECK(stale("5,commit_snapshot,t,d=2;") == 0);
}

TEST_CASE("a cached pointer fails once a clean-up has removed what it needs") {
  const std::string table = GENERATE("table_format: iceberg", "table_format: delta");
  const std::string rewrite = GENERATE("replace_files@10s", "compact@10s");
  const auto failures = [&](const std::string& write, const std::string& older_than) {
    return value_in(
        reads_of_table(table, {write, "expire_snapshots@70s, older_than: " + older_than}, "{}"),
        "failed_rate");
  };
  CHECK(failures(rewrite, "0s") == 0.25);
  CHECK(failures(rewrite, "1h") == 0);
  CHECK(failures("append_file@10s", "0s") == 0);
}

TEST_CASE("an expired snapshot's manifest list is gone, even if the table only had appends") {
  const Cell cell = reads_of_table("table_format: iceberg",
                                   {"append_file@10s", "expire_snapshots@70s, older_than: 0s"},
                                   "{tiers: {metadata_files: {enabled: false}}}");
  CHECK(value_in(cell, "failed_rate") == 0.25);
}

TEST_CASE("a pointer that expires after access never shows a hot table's commit") {
  const auto stale_if = [](const std::string& expire) {
    return value_in(reads_of_table("table_format: iceberg", {"append_file@10s"},
                                   "{ttl: 40s, expire: " + expire + "}"),
                    "stale_query_rate");
  };
  CHECK(stale_if("after_write") == 0.25);
  CHECK(stale_if("after_access") == 0.75);
}

TEST_CASE("a table made again reuses Delta's paths, but not Iceberg's") {
  const auto failures = [](const std::string& table) {
    return value_in(reads_of_table(table, {"create_table@40s"},
                                   "{enabled: false, tiers: {metadata_files: {enabled: true}}}"),
                    "failed_rate");
  };
  CHECK(failures("table_format: delta") == 0.5);
  CHECK(failures("table_format: iceberg") == 0);
}

TEST_CASE("a table object that holds its metadata weighs more as the history grows") {
  const auto weight = [](const std::string& commits) {
    const Cell cell = reads_of_table("table_format: iceberg, history: {commits: " + commits + "}",
                                     {}, "{planning: {metadata_with_pointer: true}}");
    CHECK(value_in(cell, "get_calls_per_s") == Approx(3 / 100.0));
    return value_in(cell, Tier::schema, "memory_peak_bytes");
  };
  CHECK(weight("6000") - weight("1000") == 5000 * 630);
}

TEST_CASE("each format has its own options, and a group's come last") {
  const auto hits = [](const std::string& policy) {
    return value_in(reads_of_table("table_format: iceberg", {}, policy), Tier::schema, "hits");
  };
  CHECK(hits("{formats: {delta: {enabled: false}}}") == 3);
  CHECK(hits("{formats: {iceberg: {tiers: {schema: {ttl: 40s}}}}}") == 2);
  CHECK(hits("{formats: {iceberg: {ttl: 40s}}, tables: {t: {ttl: 1s}}}") == 0);
  CHECK(hits("{lacks_formats: iceberg}") == 0);
}

}  // namespace lakesim
