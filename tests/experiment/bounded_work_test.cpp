// A run saves time and memory by reusing ids, keys and results. These tests check that it does, and
// that no figure depends on it.
#include <fmt/format.h>

#include "experiment/running/model.h"
#include "sim/caching/invalidator.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

using namespace std::chrono_literals;

// The state of a run on one table of 100 partitions, for a test to drive.
struct DrivenWorld {
  explicit DrivenWorld(const std::string& policy)
      : scenario(read_scenario(
            parse_yaml("{duration: 1d, tables: {t: {partitions: 100}}, policies: {p: " + policy +
                           "}, queries: {q: {tables: t, arrival: {poisson: 1/s}}}}",
                       "test.yaml"))) {}

  // Adds a partition and drops the oldest, a second later than the last time.
  LakeKey roll() {
    world.kernel.advance_to(world.kernel.now() + 1s);
    const LakeKey added = editor.add_partition(table, std::nullopt, {});
    editor.drop_partition(world.lake.partition_key(table, table.names->ordinals[0].begin), {});
    if (world.lake.dropped_partitions().is_search_due()) {
      world.lake.free_dropped_partitions([](const auto& /*partition*/) { return false; });
    }
    return added;
  }

  Scenario scenario;
  Registries registries;
  Inputs inputs{registries};
  Model model{scenario, inputs};
  World world{model.run(0, 0)};
  Invalidator invalidator{world, {}};
  LakeEditor editor{world.lake, world.kernel, invalidator};
  Table& table = world.lake.table(0);
};

void check_same_figures(const Cell& one, const Cell& other) {
  const auto check_row = [](const Row& first, const Row& second) {
    for (std::size_t metric = 0; metric < metrics().size(); ++metric) {
      INFO(first.name << " " << metrics()[metric].name);
      CHECK(first.estimates[metric].value == second.estimates[metric].value);
    }
  };
  check_row(one.summary, other.summary);
  for (std::size_t tier = 0; tier < one.tiers.size(); ++tier) {
    check_row(one.tiers[tier], other.tiers[tier]);
  }
}

TEST_CASE("a rolling window of partitions takes no more memory as it rolls on") {
  DrivenWorld run("{}");
  for (int i = 0; i < 10'000; ++i) {
    run.roll();
  }
  CHECK(run.world.lake.key_count(Tier::partitions) < 1500);
  CHECK(run.table.added_at.size() < 2500);
  CHECK(run.table.time_added(10'050) == 9951s);
}

TEST_CASE("an idle directory of a large lake is freed, and comes back with its key and files") {
  DrivenWorld run("{}");
  Lake& lake = run.world.lake;
  std::vector<LakeKey> partitions;
  for (std::size_t i = 0; i <= Lake::kAffordableDirectories; ++i) {
    partitions.push_back(run.editor.add_partition(run.table, std::nullopt, {}));
    lake.location_of(partitions.back());
  }
  const LakeKey idle = partitions[0];
  const LakeKey held = partitions[1];
  const LakeKey written = partitions[2];
  const LakeKey key = lake.location_of(idle)->key;
  const RandomKey content = lake.location_of(idle)->content;
  const Ref<Directory> holder = lake.location_of(held);
  run.editor.delete_files(*lake.location_of(written), {});
  for (const LakeKey partition : {idle, held, written}) {
    lake.let_go_of_location(partition);
  }
  lake.free_idle_locations();
  CHECK_FALSE(lake.partition(idle).location);
  CHECK(lake.partition(held).location == holder);
  CHECK(lake.location_of(written)->listing().is_absent);
  CHECK_FALSE(lake.resource_keys().has_retired());
  CHECK(lake.location_of(idle)->key == key);
  CHECK(lake.location_of(idle)->content.bits == content.bits);
}

TEST_CASE("a cache remembers why it misses a directory that was freed") {
  const auto partitions = static_cast<double>(Lake::kAffordableDirectories + 1000);
  const Cell cell = replay_of("0,read,t;100,read,t;", "{ttl: 10s}",
                              fmt::format("tables: {{t: {{partitions: {}}}}}", partitions));
  CHECK(value_in(cell, Tier::files, "misses_cold") == partitions);
  CHECK(value_in(cell, Tier::files, "misses_expired") == partitions);
}

TEST_CASE("an outdated list of names keeps its dropped partitions, and no later ones") {
  DrivenWorld run("{}");
  const LakeKey listed = run.roll();
  const Ref<Names> outdated = run.table.names;
  for (int i = 0; i < 10'000; ++i) {
    run.roll();
  }
  CHECK(run.world.lake.partition_key(run.table, 100) == listed);
  CHECK(run.world.lake.current(Tier::partitions, listed).is_absent);
  CHECK(run.table.time_added(outdated->next_ordinal) == 2s);
  CHECK(run.world.lake.key_count(Tier::partitions) < 1500);
}

TEST_CASE("a partition that takes over a dropped one's key is new to the cache") {
  const Results results = results_of(R"(
    duration: 4000s
    replications: 1
    tables: {t: {partitions: 3}}
    queries: {q: {tables: t, arrival: {every: 1s, at: 500ms}, select: {latest: 1}}}
    writes:
      add: {tables: t, schedule: {every: 1s, at: 0s}, action: add_partition}
      drop: {tables: t, schedule: {every: 1s, at: 0s}, action: drop_partition}
    policies:
      lru: {capacity: 50, tiers: {partition_names: {enabled: false}}}
      arc: {capacity: 50, eviction: arc, tiers: {partition_names: {enabled: false}}}
      unlimited: {tiers: {partition_names: {enabled: false}}})");
  for (const Cell& cell : results.cells) {
    CHECK(value_in(cell, Tier::partitions, "lookups") == 4000);
    CHECK(value_in(cell, Tier::partitions, "misses_cold") == 4000);
  }
}

TEST_CASE("an LRU cache needs ids only for what it holds, and remembers why the rest left") {
  DrivenWorld run("{capacity: 5}");
  Node& node = run.world.nodes.front();
  const Node::Store& store = node.store_of(Tier::partitions);
  for (const Found reason : {Found::cold, Found::evicted}) {
    for (std::uint32_t ordinal = 0; ordinal < 100; ++ordinal) {
      const LakeKey key = run.world.lake.partition_key(run.table, ordinal);
      Node::Probes probes;
      node.probe(Tier::partitions, run.table, {&key, 1}, kNever, probes);
      const KeyId id = probes.ids.front();
      CHECK(probes.found.front() < Found::hit);
      CHECK(store.slots[id].miss == reason);
      node.keep(Tier::partitions, id, {&run.world.lake.current(Tier::partitions, key)}, nullptr,
                Bytes{1}, {});
    }
  }
  CHECK(store.slots.size() == 6);
}

// A scheduled refresh stops ids from being reused. This one comes after the end of the run.
TEST_CASE("results are the same whether or not a node reuses ids") {
  for (const std::string policy :
       {"ttl: 20s", "capacity: 30, ttl: 1m, purge: lazy, coalesce: false",
        "capacity: 40, ttl: 1m, refresh_after: 10s, ttl_jitter: 20%",
        "ttl: 1m, invalidate_on: [own_writes], own_writes: table, overlapping_load: discard"}) {
    const Results results = results_of(fmt::format(R"(
      duration: 20m
      replications: 1
      metastore: {{latency: {{exponential: 2s}}}}
      cluster: {{nodes: 2, restarts: {{every: 7m}}}}
      tables: {{t: {{count: 6, partitions: 10}}}}
      queries: {{q: {{tables: t, arrival: {{poisson: 1/s}}, select: {{random: 3}}}}}}
      writes: {{w: {{tables: t, schedule: {{poisson: 1/m}}, action: move_partition, own: true}}}}
      policies:
        reused: {{{0}}}
        fixed: {{{0}, refresh_table: {{every: 1d, at: 1d}}}})",
                                                   policy));
    INFO(policy);
    check_same_figures(results.cells[0], results.cells[1]);
  }
}

// A reader whose GETs can break reads every file on its own. These hardly ever do.
TEST_CASE("appends that need no record give what those with a logged size do") {
  // Each change comes between appends that would otherwise go to the remembered directory.
  const std::string change = GENERATE("add_partition,t,p=2", "drop_partition,t,p=1",
                                      "move_partition,t,p=1", "overwrite_in_place,t,p=1",
                                      "replace_files,t,p=1", "drop_table,t,", "create_table,t,");
  const std::string partition = GENERATE("p=1", "");
  CAPTURE(change, partition);
  const auto figures_with = [&](const std::string& size) {
    std::string rows;
    for (int second = 0; second < 200; second += 10) {
      rows += fmt::format("{},read,t,p=1;{},read,t,;", second, second + 1);
      rows += fmt::format("{0},append_file,t,{1},{2};{0}.5,append_file,t,{1},{2};", second + 2,
                          partition, size);
      rows += second == 90 ? "95," + change + ";" : "";
    }
    const Cell cell = replay_of(rows, "{ttl: 25s}",
                                "tables: {t: {match: t, format: csv, file_size: 1MB}}\n"
                                "reader: {preset: listed_length}");
    std::vector<std::optional<double>> figures;
    std::ranges::transform(cell.summary.estimates, std::back_inserter(figures), &Estimate::value);
    REQUIRE(value_in(cell, "stale_query_rate") > 0);
    return figures;
  };
  CHECK(figures_with("") == figures_with("1MB"));
}

TEST_CASE("reading a long listing in blocks gives what reading each file does") {
  for (const std::string commit : {"atomic", "file_by_file, takes: 20s"}) {
    const Results results = results_of(fmt::format(R"(
      duration: 10m
      replications: 1
      object_store: {{throughput: 80MB/s}}
      reader: {{max_split_size: 8MB}}
      tables: {{t: {{files_per_partition: 300, format: csv, file_size: {{uniform: [4MB, 6MB]}}}}}}
      queries: {{q: {{tables: t, arrival: {{every: 2s}}}}}}
      writes:
        w: {{tables: t, schedule: {{every: 4m}}, action: overwrite_in_place, commit: {}}}
      policies:
        blocks: {{ttl: 30s}}
        files: {{ttl: 30s, reader: {{get_interruptions: 0.000001/d}}}})",
                                                   commit));
    CHECK(value_in(results.cells[0], "rows_lost") > 0);
    check_same_figures(results.cells[0], results.cells[1]);
  }
}

}  // namespace
}  // namespace lakesim
