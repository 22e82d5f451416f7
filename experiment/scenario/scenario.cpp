#include "experiment/scenario/scenario.h"

#include <fmt/format.h>

#include "base/text.h"
#include "experiment/engines/presets.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

constexpr std::size_t kMostPolicies = 1000;

}  // namespace

void Scenario::declare(Options& options) {
  options.add("version", version, "The version of this format.",
              Limits::between(1, kFormatVersion));
  options.add("seed", seed, "Decides every random draw.");
  options.add("warmup", warmup,
              "Simulated, but not measured. A key trace also takes a share or a number of its "
              "requests.");
  options.add("duration", duration,
              "Measured, after the warm-up. A replay runs to its last event by default.",
              Limits::positive());
  options.add("replications", replications,
              "Independent runs, pooled. The default is 5, or 1 for a replay.",
              Limits::between(1, kMostReplications));
  options.add(
      "precision", precision,
      "Adds replications until each rate, load and mean planning time in the summary is known "
      "to within this share of itself. A rate below 1% is held to the margin of one at 1%.",
      {.most = 1, .above_zero = true});
  options
      .add("max_replications", max_replications, "Where `precision` gives up.",
           Limits::between(2, kMostReplications))
      .written_if(precision.has_value());
  options.add("tables", tables, "Named groups of alike tables.");
  options.add("catalog", catalog,
              "A CSV file of tables' partitions, files, formats and sizes, or the manifest of an "
              "S3 Inventory, relative to the scenario.");
  options.add("queries", queries, "Named streams of queries.");
  options.add("writes", writes, "Named streams of writes.");
  options.add("replay", replay,
              "Logs that replace or join the streams, merged by time; or a key trace.");
  options.add("streams", streams,
              "Options for the logs' streams, by their names in `streams.csv`: `{etl: "
              "{fresh_within: 0s}}`.");
  platform.declare(options);
  options.add("policies", policies, "Named cache policies, compared in this order.")
      .required()
      .shape = [] { return Shape{.kind = Shape::Kind::named, .parts = {typed_policy_shape()}}; };
  options.add("baseline", baseline,
              "The policy that the others are compared with; by default the first.");
  options.add(
      "sweep", sweep,
      "Dotted paths, each with a list of values. Every combination is run. A path that starts "
      "with a policy's key, such as `ttl`, sets it in every policy.");
  options.add("expect", expect,
              "Bounds on the results. A miss or an empty value gives exit status 1.");
}

void Scenario::check() const {
  if (policies.empty() || policies.size() > kMostPolicies) {
    throw InputError(fmt::format("policies: give from 1 to {}, as in {{lru: {{capacity: 256MiB}}}}",
                                 with_commas(kMostPolicies)));
  }
  if (replay.empty() && queries.empty()) {
    throw InputError("there is nothing to simulate; give queries or replay");
  }
  if (replay.empty() && !duration) {
    throw InputError("the key 'duration' is missing");
  }
  if (precision && !replay.empty()) {
    throw InputError("precision cannot narrow a replay: every replication has the same queries");
  }
  if (baseline) {
    baseline->index_in(policy_names(), "policy");
  }
  for (const Expectation& expectation : expect) {
    if (expectation.policy) {
      expectation.policy->index_in(policy_names(), "policy");
    }
  }
}

std::vector<std::string> Scenario::policy_names() const {
  std::vector<std::string> names;
  for (const Policy& policy : policies) {
    names.push_back(policy.name);
  }
  return names;
}

Scenario read_scenario(const Setting& source) {
  Setting expanded = source;
  std::vector<std::string> warnings;
  if (Setting* policies = expanded.find("policies")) {
    for (Setting& policy : policies->children) {
      policy = expand_preset(policy, source.find("reader"), &warnings);
    }
  }
  auto scenario = read_setting<Scenario>(expanded);
  scenario.engine_warnings = std::move(warnings);
  scenario.replications = scenario.replications.value_or(scenario.replay.empty() ? 5 : 1);
  return scenario;
}

ScenarioSource load_scenario(const std::string& file_or_name) {
  const std::filesystem::path path(file_or_name);
  std::error_code error;
  const bool is_file = std::filesystem::exists(path, error) && !is_directory(path);
  if (!is_file && file_or_name != "-" && file_or_name.find_first_of("./") == std::string::npos) {
    const BuiltInScenario scenario = built_in_scenario(file_or_name);
    return {scenario.name, parse_yaml(scenario.text, scenario.name)};
  }
  ScenarioSource source{file_or_name == "-" ? "stdin" : path.stem().string(), read_yaml(path)};
  anchor_paths(source.setting, path.parent_path());
  return source;
}

}  // namespace lakesim
