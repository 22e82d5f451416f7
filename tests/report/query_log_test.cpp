#include "report/run/query_log.h"

#include <fmt/format.h>

#include "experiment/experiment.h"
#include "io/yaml.h"
#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("a replay of an exported run gives its look-ups and hits, as the export counts them") {
  const Scratch scratch;
  const std::string common =
      "metastore: {preset: instant}\nobject_store: {preset: instant}\n"
      "policies: {p: {ttl: 5m}}\n";
  const Registries registries;
  Inputs inputs(registries);
  QueryLogFile file(scratch.path() / "q.jsonl", "p", std::chrono::days(19'723));
  const Results run = run_experiment({"run", parse_yaml(common + R"(
duration: 1h
replications: 1
tables: {system.a: {count: 5, partitions: 9}, "it's `b`": {}}
queries:
  q: {tables: system.a, arrival: {poisson: 9/m}, select: {random: 2}, joins: {tables: "it's `b`"}}
)",
                                                        "run")},
                                     inputs, {.watcher = [&](const Job&) {
                                       return [&](const QueryReport& query) { file.add(query); };
                                     }});
  CHECK(!std::filesystem::exists(scratch.path() / "q.jsonl"));
  file.publish();

  const Results replay = run_experiment(
      {"replay",
       parse_yaml(fmt::format("{}replay: {}/q.jsonl", common, scratch.path().string()), "replay")},
      inputs);
  CHECK(replay.cells[0].summary["queries"].value == static_cast<double>(file.queries()));
  for (const Tier tier : kHiveTiers) {
    const Row& original = run.cells[0].tiers[static_cast<std::size_t>(tier)];
    const Row& again = replay.cells[0].tiers[static_cast<std::size_t>(tier)];
    const auto [hits, misses, expired] = replay.logged_lookups.value()[tier];
    CHECK(original["hits"].value > 0);
    CHECK(again["hits"].value == original["hits"].value);
    CHECK(again["lookups"].value == original["lookups"].value);
    CHECK(original["hits"].value == static_cast<double>(hits));
    CHECK(original["lookups"].value == static_cast<double>(hits + misses + expired));
  }
}

TEST_CASE("an export replaces an earlier one, and nothing else") {
  const Scratch scratch;
  const auto write = [](const std::filesystem::path& path) {
    QueryLogFile file(path, "p", {});
    file.add({.tables = {{"t"}}});
    file.publish();
  };
  write(scratch.path() / "new/q.jsonl");
  CHECK(error_of([&] { write(scratch.path() / "new/q.jsonl"); }) == "no error");
  CHECK_THAT(error_of([&] { write(scratch.write("mine.jsonl", "{}")); }),
             has("exists, and is not"));
  CHECK(scratch.read("mine.jsonl") == "{}");
  CHECK_THAT(error_of([&] { write(scratch.path()); }), has("is not a plain file"));
}

}  // namespace lakesim
