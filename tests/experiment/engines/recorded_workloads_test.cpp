// The presets against timed workloads that were recorded on real engines. rig/ records more, and
// `experiment_tests "*recorded workloads*" -s` prints the totals.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "io/rows.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// What an engine did, or what lakesim says that it did.
struct EngineRecord {
  std::vector<std::string> outcomes;
  double metastore_calls = 0;
  double lists = 0;
};

EngineRecord measured_in(const std::filesystem::path& folder) {
  Input input(folder / "truth.csv");
  const std::vector<WantedColumn> columns{
      {{"op"}, true}, {{"outcome"}, true}, {{"metastore_calls"}, true}, {{"listings"}, true}};
  EngineRecord record;
  for (const auto rows = open_rows(input, columns); rows->next();) {
    if ((*rows)[0] == "read") {
      record.outcomes.emplace_back((*rows)[1]);
      record.metastore_calls += parse<double>((*rows)[2]);
      record.lists += parse<double>((*rows)[3]);
    }
  }
  return record;
}

// Replays some of the folder's logs under the engine's own settings file.
EngineRecord simulated_from(const std::filesystem::path& folder, const std::string& engine,
                            const std::vector<std::string>& logs) {
  constexpr double kSeconds = 1000;
  const std::string settings = engine == "spark" ? "spark-defaults.conf" : "catalog.properties";
  Setting scenario =
      parse_yaml(fmt::format("{{duration: {}s, replications: 1, policies: {{p: {{preset: {}}}}}}}",
                             kSeconds, engine),
                 "recorded.yaml");
  scenario.put("catalog", Setting::of(folder / "tables.csv"));
  scenario.put_path("policies.p.config", Setting::of(folder / settings));
  Setting& replay = scenario.put("replay", Setting::list());
  for (const std::string& log : logs) {
    replay.children.push_back(Setting::of(folder / log));
  }

  std::multimap<Time, Outcome> by_arrival;
  const Registries registries;
  Inputs inputs(registries);
  const auto watcher = [&](const Job& /*job*/) {
    return [&](const QueryReport& query) { by_arrival.emplace(query.arrived_at, query.outcome); };
  };
  const Cell cell =
      run_experiment({"recorded", scenario}, inputs, {.watcher = watcher}).cells.front();
  EngineRecord record{.metastore_calls = kSeconds * value_in(cell, "metastore_calls_per_s"),
                      .lists = kSeconds * value_in(cell, "list_calls_per_s")};
  for (const auto& [arrival, outcome] : by_arrival) {
    record.outcomes.emplace_back(name_of(outcome));
  }
  return record;
}

void check_recorded_workloads(const std::string& engine, const std::string& set,
                              const std::vector<std::string>& logs) {
  EngineRecord real;
  EngineRecord simulated;
  double queries = 0;
  double agreeing = 0;
  std::string each_workload;
  const auto root = source_path(fmt::format("tests/data/{}/{}", engine, set));
  for (const auto& folder : std::filesystem::directory_iterator(root)) {
    INFO(folder.path());
    const EngineRecord measured = measured_in(folder);
    const EngineRecord replayed = simulated_from(folder, engine, logs);
    REQUIRE(replayed.outcomes.size() == measured.outcomes.size());
    double same = 0;
    for (std::size_t i = 0; i < measured.outcomes.size(); ++i) {
      same += replayed.outcomes[i] == measured.outcomes[i] ? 1 : 0;
    }
    each_workload += fmt::format(
        "{}: {} of {} outcomes, {:.0f} calls for {}, {:.0f} LISTs for {}\n",
        folder.path().filename().string(), same, measured.outcomes.size(), replayed.metastore_calls,
        measured.metastore_calls, replayed.lists, measured.lists);
    agreeing += same;
    queries += static_cast<double>(measured.outcomes.size());
    real.metastore_calls += measured.metastore_calls;
    real.lists += measured.lists;
    simulated.metastore_calls += replayed.metastore_calls;
    simulated.lists += replayed.lists;
  }
  INFO(each_workload);
  CAPTURE(engine, set, logs.front(), queries);
  REQUIRE(queries > 0);
  CHECK(agreeing >= 0.99 * queries);
  CHECK(simulated.metastore_calls == Approx(real.metastore_calls).epsilon(0.05));
  CHECK(simulated.lists == Approx(real.lists).epsilon(0.02));
}

// The GETs that an engine's reads made for metadata, which are recorded as "GET:manifest=3 ...".
double metadata_gets_in(const std::filesystem::path& folder) {
  Input input(folder / "truth.csv");
  const std::vector<WantedColumn> columns{{{"op"}, true}, {{"metadata_requests"}, true}};
  double gets = 0;
  for (const auto rows = open_rows(input, columns); rows->next();) {
    std::istringstream requests{std::string((*rows)[1])};
    for (std::string request; requests >> request;) {
      if ((*rows)[0] == "read" && request.starts_with("GET:")) {
        gets += parse<double>(request.substr(request.find('=') + 1));
      }
    }
  }
  return gets;
}

}  // namespace

TEST_CASE("each preset gives its engine's outcomes and calls on recorded workloads") {
  const std::string engine = GENERATE("trino", "spark", "presto");
  // The rules were worked out on `fidelity`, before `held_out` was recorded.
  check_recorded_workloads(engine, GENERATE("fidelity", "held_out"), {"events.csv"});
}

TEST_CASE("Trino's own log gives its outcomes and calls on recorded workloads") {
  check_recorded_workloads("trino", GENERATE("fidelity", "held_out"),
                           {"trino.jsonl.gz", "outside_writes.csv"});
}

TEST_CASE("Trino's calls and GETs on Iceberg and Delta are those of recorded workloads") {
  const std::string name = GENERATE("iceberg-default-1", "iceberg-nostatistics-2",
                                    "delta-default-1", "delta-ttl-2", "delta-nocache-3");
  const std::string options =
      name == "iceberg-nostatistics-2" ? ", planning: {statistics_for: none}" : "";
  const auto folder = source_path("tests/data/trino/table_formats/" + name);
  // One commit filled each table. For Delta, an earlier one had made it.
  const Cell cell =
      results_of(
          fmt::format("{{replay: '{0}/events.csv', catalog: '{0}/tables.csv', duration: 1000s, "
                      "replications: 1, tables: {{all: {{match: '*', history: {{written_by: trino, "
                      "commits: {1}}}}}}}, policies: {{p: "
                      "{{preset: trino, config: '{0}/catalog.properties'{2}}}}}}}",
                      folder.string(), name.starts_with("delta") ? 2 : 1, options))
          .cells.front();
  const EngineRecord measured = measured_in(folder);
  CAPTURE(name);
  CHECK(1000 * value_in(cell, "metastore_calls_per_s") ==
        Approx(measured.metastore_calls).epsilon(0.05));
  CHECK(1000 * value_in(cell, "get_calls_per_s") == Approx(metadata_gets_in(folder)).epsilon(0.05));
  CHECK(value_in(cell, "list_calls_per_s") == measured.lists);
  CHECK(value_in(cell, "correct_rate") == 1);
}

}  // namespace lakesim
