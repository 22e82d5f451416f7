#include "cli/engine_flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "experiment/engines/engine_config.h"

namespace lakesim {

Flag engine_flag(std::string_view purpose) {
  return {"engine", "NAME", fmt::format("{}: {}", purpose, fmt::join(engine_names(), ", "))};
}

Flag config_flag() {
  return {"config", "FILE", "the engine's own settings file; repeat it for each catalog", true};
}

std::optional<Setting> policy_from_engine_flags(const Arguments& arguments, const Engine* assumed) {
  if (!arguments.has("engine") && !arguments.has("config")) {
    return std::nullopt;
  }
  const Engine* engine = assumed;
  if (const auto name = arguments.get<std::string>("engine")) {
    engine = at_location({"--engine"}, "", [&] { return &engine_named(*name); });
  }
  Setting policy{.location = {arguments.has("config") ? "--config" : "--engine"}};
  if (arguments.has("config")) {
    const EngineConfig config = read_engine_config(write_setting(arguments.all("config")), engine);
    policy.put("preset", Setting::of(config.engine->name));
    policy.put("config", write_setting(config));
  } else {
    policy.put("preset", Setting::of(engine->name));
  }
  return policy;
}

}  // namespace lakesim
