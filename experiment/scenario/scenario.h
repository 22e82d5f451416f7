// A scenario file, read and checked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/config/options.h"
#include "experiment/scenario/expectation.h"
#include "experiment/scenario/paths.h"
#include "sim/caching/policy.h"
#include "sim/key_traces/warmup.h"
#include "sim/platform.h"
#include "workloads/log_file.h"
#include "workloads/stream_set.h"
#include "workloads/synthetic/streams.h"
#include "workloads/table_group.h"

namespace lakesim {

struct Scenario {
  static constexpr std::int64_t kFormatVersion = 1;
  static constexpr std::int64_t kMostReplications = 10'000;

  SourceLocation location;
  std::int64_t version = kFormatVersion;
  std::int64_t seed = 1;
  Warmup warmup;
  std::optional<Duration> duration;
  std::optional<std::int64_t> replications;
  std::optional<Share> precision;
  std::int64_t max_replications = 200;
  Named<TableGroup> tables;
  std::optional<std::string> catalog;
  Named<QueryStream> queries;
  Named<WriteStream> writes;
  std::vector<LogFile> replay;
  Named<StreamSettings> streams;
  Platform platform;
  Named<Policy> policies;
  std::optional<Reference> baseline;
  Setting sweep;
  std::vector<Expectation> expect;
  std::vector<std::string> engine_warnings;  // From expanding its policies. It is not an option.

  void declare(Options& options);
  void check() const;

  std::vector<std::string> policy_names() const;
  RandomKey key_of(int replication) const {
    return RandomKey{static_cast<std::uint64_t>(seed)}.with(replication);
  }
};

// Expands presets and fills in defaults. It ignores the sweep. Throws InputError.
Scenario read_scenario(const Setting& source);

// A scenario as typed, with the name that its results go by.
struct ScenarioSource {
  std::string name;
  Setting setting;
};

// The file of that name or, if there is none, the built-in scenario. Paths to logs and catalogs are
// made absolute. Throws InputError.
ScenarioSource load_scenario(const std::string& file_or_name);

struct BuiltInScenario {
  std::string name;
  std::string text;  // Its first line is a comment: the question that it answers.
};

inline constexpr std::string_view kDefaultScenario = "compare-policies";

std::vector<BuiltInScenario> built_in_scenarios();

// Throws InputError, with the nearest name, if there is none.
BuiltInScenario built_in_scenario(const std::string& name);

}  // namespace lakesim
