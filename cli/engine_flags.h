// The flags --engine and --config, which stand for a policy.
#pragma once

#include <optional>
#include <string_view>

#include "cli/command.h"
#include "experiment/engines/engine.h"

namespace lakesim {

// The name of that policy in the results.
inline constexpr std::string_view kCurrentPolicy = "current";

Flag engine_flag(std::string_view purpose);
Flag config_flag();

// The engine's preset with the file's settings, or nothing if neither flag is given. Without
// --engine, the engine is `assumed` or, if that is null, is told from the file. Throws InputError.
std::optional<Setting> policy_from_engine_flags(const Arguments& arguments,
                                                const Engine* assumed = nullptr);

}  // namespace lakesim
