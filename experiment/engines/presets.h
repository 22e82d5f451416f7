// Turns a policy as it is typed, with an engine's preset, file and property names, into ordinary
// options.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"

namespace lakesim {

// Everything that may be typed in a policy: the options of Policy, and those that `expand_preset`
// replaces.
Shape typed_policy_shape();
bool is_policy_option(std::string_view name);

// Replaces each engine property that works in any policy, such as ByteHouse's
// `hive_schema_cache_ttl`, with the tier option that it stands for. Throws InputError.
void replace_property_names(Setting& policy);

// Spells out the policy's `preset`, then its `config`, beneath the options that the policy gives.
//
// An option given at policy level replaces the engine's in every tier, except those where the
// engine cannot do what it asks. A TTL turns on a tier that the engine has off only for want of
// one. The engine's reader replaces the preset of the scenario's `shared_reader`, but not its other
// options. Whatever the policy asks for and does not get is added to `warnings`. Throws InputError.
Setting expand_preset(Setting policy, const Setting* shared_reader = nullptr,
                      std::vector<std::string>* warnings = nullptr);

}  // namespace lakesim
