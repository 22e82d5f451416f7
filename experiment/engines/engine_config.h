// A policy's `config`: the cache settings in an engine's own settings files.
//
// Such files hold secrets. All that is kept of one is the properties that lakesim models, once
// their values have been checked, and the names of the other cache properties.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "experiment/engines/engine.h"

namespace lakesim {

// A scenario gives a file's path, or a path for each catalog. Stored scenarios have these options
// instead, and need no file.
struct EngineConfig {
  static constexpr std::array<std::string_view, 0> kWords{};

  std::string from = "config";
  std::optional<Reference> engine;
  Setting properties;
  std::vector<std::string> not_modelled;

  void declare(Options& options);
  void read_word(std::string_view path) { from = path; }
};

// With no `engine`, it is told from the text if that is certain. `file` is the name for messages.
// Throws InputError.
EngineConfig parse_engine_config(std::string_view text, const std::string& file,
                                 const Engine* engine);

// The engine that a policy's `preset` names, or null if it has none. Throws InputError.
const Engine* engine_of_preset(const Setting& policy);

// Reads the value of a `config` option: a path, a list of paths, or the options above. The result
// always names its engine, which is `engine` if that is not null. Throws InputError.
EngineConfig read_engine_config(const Setting& config, const Engine* engine);

// Replaces the path of each `config` in the scenario's policies and sweep with what the file says.
// Throws InputError.
void embed_engine_configs(Setting& scenario);

}  // namespace lakesim
