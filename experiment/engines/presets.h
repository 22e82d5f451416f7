// Engines' default settings, as policies. They are data: the files in experiment/engines.
#pragma once

#include <string>
#include <vector>

#include "base/config/setting.h"

namespace lakesim {

std::vector<std::string> preset_names();

// The policy with its `preset`, if it has one, spelt out beneath the keys that it gives.
//
// A key given at policy level replaces the preset's in every tier. A TTL turns on a tier that the
// engine has off only for want of one. The engine's reader replaces the preset of the scenario's
// `shared_reader`, but not its other keys. Throws InputError.
Setting expand_preset(const Setting& policy, const Setting* shared_reader = nullptr);

}  // namespace lakesim
