// The logs of a real Trino 434, against what its metastore and its client saw.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <set>

#include "io/rows.h"
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

std::vector<Lines> recorded_rows(const std::filesystem::path& file, const Lines& columns) {
  std::vector<WantedColumn> wanted;
  for (const std::string& column : columns) {
    wanted.push_back({{column}, true});
  }
  Input input(file);
  std::vector<Lines> cells;
  for (const auto rows = open_rows(input, wanted); rows->next();) {
    cells.emplace_back();
    for (std::size_t column = 0; column < columns.size(); ++column) {
      cells.back().emplace_back((*rows)[column]);
    }
  }
  return cells;
}

// Trino's log as if it did not list the partitions that its queries read.
std::string without_partition_lists(const std::filesystem::path& file) {
  Input input(file);
  std::string text;
  while (const auto line = input.next_line()) {
    text.append(*line) += '\n';
  }
  return absl::StrReplaceAll(text, {{R"("partitionIds":)", R"("partitionIds":[],"hidden":)"}});
}

Lines recorded_queries(const TestLogs& logs) {
  Lines events = without_times(logs.events());
  std::erase_if(events, [](const std::string& event) { return !event.starts_with("read "); });
  return events;
}

// What each statement read and wrote, by its name, in the words of truth.csv.
std::map<std::string, Lines> effects_of_statements(const TestLogs& logs,
                                                   const std::vector<Lines>& truth) {
  const double start = to_seconds(logs.facts().start);
  const std::regex qualifier(R"([\w$.]*dw\.)");
  std::map<std::string, Lines> effects;
  for (const std::string& event : logs.events()) {
    const double time = start + std::stod(event);
    // The MySQL listener's times are whole seconds.
    const auto statement = std::find_if(truth.rbegin(), truth.rend(), [&](const Lines& row) {
      return std::floor(std::stod(row[1])) <= time;
    });
    effects[statement->at(0)].push_back(
        std::regex_replace(without_times({event})[0], qualifier, ""));
  }
  for (auto& [name, events] : effects) {
    std::ranges::sort(events);
  }
  return effects;
}

// A row of truth.csv as lines of TestLogs::events.
Lines effects_in_truth(const Lines& row) {
  Lines effects;
  std::string read = "read";
  for (const auto table : absl::StrSplit(row[2], "; ", absl::SkipEmpty())) {
    const Lines words = absl::StrSplit(table, ' ');
    const bool takes_none = words.size() > 1 && words[1].starts_with('(');
    read += " " + words[0];
    if (words.size() > 1) {
      read +=
          takes_none ? "[]" : fmt::format("[{}]", fmt::join(words.begin() + 1, words.end(), ","));
    }
  }
  if (!row[2].empty()) {
    effects.push_back(read);
  }
  const Lines words = absl::StrSplit(row[3], ' ', absl::SkipEmpty());
  for (std::size_t i = words.size() > 2 ? 2 : 1; i < words.size(); ++i) {
    effects.push_back(words[0] + " " + words[1] + (i > 1 ? "[" + words[i] + "]" : ""));
  }
  std::ranges::sort(effects);
  return effects;
}

}  // namespace

TEST_CASE("each of 61 statements of a real Trino gives the reads and writes that it made") {
  const std::filesystem::path folder = source_path("tests/data/trino/statements");
  const auto truth = recorded_rows(folder / "truth.csv", {"name", "start", "reads", "writes"});
  const std::string file = GENERATE("trino_http_listener.jsonl.gz", "trino_mysql_listener.tsv");
  // The catalog `second` has the metastore of `tour`.
  auto effects = effects_of_statements(
      TestLogs().add_file(folder / file, {.map_catalogs = {"second=tour"}}), truth);

  const std::map<std::string, Lines> spelt_otherwise{
      // A read of all partitions names none.
      {"select_all", {"read orders"}},
      {"select_limit", {"read orders"}},
      {"analyze", {"read orders"}},
      {"ice_select", {"read events"}},
      {"ice_select_again", {"read events"}},
      // truth.csv has no word for creating or dropping a table.
      {"create", {"create_table orders"}},
      {"ctas", {"create_table customers"}},
      {"ctas_partitioned",
       {"add_partition copy[dt=2024-03-01]", "add_partition copy[dt=2024-03-02]",
        "create_table copy", "read orders[dt=2024-03-01,dt=2024-03-02]"}},
      {"two_keys_create", {"create_table clicks"}},
      {"ice_create", {"create_table events"}},
      {"drop", {"drop_table archive"}},
      // It only counts these partitions.
      {"two_keys_insert",
       {"add_partition clicks[dt=2024-03-01/region=a%2Fb c]",
        "add_partition clicks[dt=2024-03-01/region=eu]",
        "add_partition clicks[dt=2024-03-02/region=__HIVE_DEFAULT_PARTITION__]"}},
      {"two_keys_select", {"read clicks[dt=2024-03-01/region=a%2Fb c,dt=2024-03-01/region=eu]"}},
      // These two look up schemas, which a replay leaves out.
      {"create_view", {}},
      {"information_schema", {}},
  };
  REQUIRE(truth.size() == 61);
  for (const Lines& row : truth) {
    CAPTURE(file, row[0]);
    const auto other = spelt_otherwise.find(row[0]);
    CHECK(effects[row[0]] ==
          (other == spelt_otherwise.end() ? effects_in_truth(row) : other->second));
  }
}

TEST_CASE("Trino's log of a recorded workload gives the queries that its client sent") {
  int workloads = 0;
  std::size_t queries = 0;
  std::size_t wrong_from_sql = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(source_path("tests/data/trino/fidelity"))) {
    const std::filesystem::path& folder = entry.path();
    if (!std::filesystem::exists(folder / "trino.jsonl.gz")) {
      continue;
    }
    CAPTURE(folder.filename().string());
    ++workloads;
    const Lines sent = recorded_queries(TestLogs().add_file(folder / "events.csv"));
    TestLogs logged;
    logged.add_file(folder / "trino.jsonl.gz").add_file(folder / "outside_writes.csv");
    CHECK(recorded_queries(logged) == sent);

    // Two queries have one filter if and only if the client wrote one predicate.
    Lines predicates;
    std::string last_id;
    for (const Lines& row : recorded_rows(folder / "events.csv", {"op", "query_id", "predicate"})) {
      if (row[0] == "read" && std::exchange(last_id, row[1]) != row[1]) {
        predicates.push_back(row[2]);
      }
    }
    const std::vector<std::uint32_t> filters = logged.filters();
    REQUIRE(filters.size() == predicates.size());
    std::set<std::pair<std::string, std::uint32_t>> pairs;
    for (std::size_t i = 0; i < filters.size(); ++i) {
      pairs.emplace(predicates[i], filters[i]);
    }
    CHECK(pairs.size() == std::set(predicates.begin(), predicates.end()).size());
    CHECK(pairs.size() == std::set(filters.begin(), filters.end()).size());

    // Without the lists, nothing tells an insert into an old partition from one into a new one.
    const std::string schema = absl::StrReplaceAll(folder.filename().string(), {{"-", "_"}});
    const Lines from_sql = recorded_queries(
        TestLogs()
            .add(without_partition_lists(folder / "trino.jsonl.gz"))
            .add_file(folder / "outside_writes.csv")
            .with_catalog(fmt::format(
                "table,partition_columns\n{0}.t0,dt\n{0}.t1,dt\n{0}.t2,dt\n{0}.t3,dt\n", schema)));
    REQUIRE(from_sql.size() == sent.size());
    CHECK((from_sql == sent || schema.find("nocache") == std::string::npos));
    queries += sent.size();
    for (std::size_t i = 0; i < sent.size(); ++i) {
      wrong_from_sql += from_sql[i] != sent[i] ? 1 : 0;
    }
  }
  CHECK(wrong_from_sql * 100 <= queries);
  CHECK(workloads >= 14);
}

}  // namespace lakesim
