// Feeds one input to a parser. libFuzzer calls this, and so does the test of the inputs it found.
#pragma once

#include <string>
#include <string_view>

#include "experiment/engines/engine_config.h"
#include "experiment/engines/mapping.h"
#include "experiment/experiment.h"
#include "experiment/scenario/sweep.h"
#include "io/files.h"
#include "io/yaml.h"
#include "workloads/key_traces/key_trace.h"
#include "workloads/logs/pruning/partition_filter.h"
#include "workloads/logs/sql/sql_statement.h"
#include "workloads/open_log.h"
#include "workloads/trace.h"

namespace lakesim {

inline void try_log(const std::string& format, const std::filesystem::path& file) {
  LogFile settings{.file = file.string()};
  if (format != "any") {
    settings.format = {format};
  }
  if (format == "iceberg_snapshots") {
    settings.table = "dw.t";
  }
  OpenLog log(settings);
  if (is_key_trace(log)) {
    const auto trace = open_key_trace(log);
    for (KeyBatch batch; trace->read_into(batch);) {
      batch.count = 0;
    }
    return;
  }
  const auto trace = read_trace({&log, 1}, {});
  const std::vector<TableId> ids(trace->facts().tables.size());
  for (const auto events = trace->replay(ids, {&settings, 1}, {}, TimeSpan::all());
       events->next() != nullptr;) {
  }
}

inline void try_sql(std::string_view sql) {
  const std::vector<PartitionColumn> columns{
      {"dt", ValueType::day}, {"hour", ValueType::integer}, {"region", ValueType::text}};
  for (const SqlDialect dialect : {SqlDialect::trino, SqlDialect::clickhouse, SqlDialect::mysql}) {
    SqlParser parser(dialect);
    const SqlStatement& statement = parser.parse(sql, parse_local_time("2024-03-05 10:30:00"));
    for (const SqlScan& scan : statement.scans) {
      PartitionFilter(scan.filter, columns).cache_key();
    }
    for (const SqlChange& change : statement.changes) {
      PartitionFilter(change.filter.value_or(""), columns).cache_key();
    }
  }
}

inline void try_engine_config(std::string_view text) {
  const EngineConfig config = parse_engine_config(text, "fuzzed", nullptr);
  options_from_properties(engine_named(config.engine.value_or(Reference()).name),
                          config.properties);
}

inline void try_simulating(const std::filesystem::path& log) {
  const Registries registries;
  Inputs inputs(registries);
  const std::string scenario =
      "{replay: {file: '" + log.string() + "', format: events}, replications: 1, policies: " +
      "{trino: {preset: trino, ttl: 5s}, told: {ttl: 9s, capacity: 6, invalidate_on: perfect}}}";
  run_experiment({"fuzzed", parse_yaml(scenario, "fuzzed.yaml")}, inputs);
}

// The first line of `input` names the parser: `scenario`, `config`, `catalog`, `inventory`, `sql`,
// a log format, `any` log, or `simulated` for an event log that is also run. Returns whether the
// rest was accepted. Anything but acceptance or an InputError is a fault.
inline bool try_input(std::string_view input) {
  static const TemporaryFolder kFolder;
  const std::string parser(input.substr(0, input.find('\n')));
  input.remove_prefix(std::min(input.size(), parser.size() + 1));
  try {
    if (parser == "scenario") {
      const Setting source = parse_yaml(std::string(input), "fuzzed.yaml");
      const Sweep sweep(source);
      yaml_document(resolved_scenario(source));
      return true;
    }
    if (parser == "sql") {
      try_sql(input);
      return true;
    }
    if (parser == "config") {
      try_engine_config(input);
      return true;
    }
    const std::filesystem::path file =
        kFolder.path() /
        (parser == "delta_log" ? "t/_delta_log/00000000000000000000.json" : "fuzzed");
    std::filesystem::create_directories(file.parent_path());
    write_file(file, input);
    if (parser == "inventory") {  // The manifest is the first line, and its one file the rest.
      write_file(kFolder.path() / "part.csv", input.substr(first_line_of(input).size()));
      write_file(file, first_line_of(input));
      read_catalog_file(file);
    } else if (parser == "simulated") {
      try_simulating(file);
    } else if (parser == "catalog") {
      read_catalog_file(file);
    } else {
      try_log(parser, file);
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace lakesim
