// Turns a policy as it is typed, with an engine's preset and property names, into ordinary options.
#pragma once

#include <string_view>

#include "base/config/options.h"

namespace lakesim {

// Everything that may be typed in a policy: the options of Policy, and those that `expand_preset`
// replaces.
Shape typed_policy_shape();
bool is_policy_option(std::string_view name);

// Replaces each engine property that works in any policy, such as ByteHouse's
// `hive_schema_cache_ttl`, with the tier option that it stands for. Throws InputError.
void replace_property_names(Setting& policy);

// Spells out the policy's `preset`, if it has one, beneath the options that the policy gives.
//
// An option given at policy level replaces the preset's in every tier. A TTL turns on a tier that
// the engine has off only for want of one. The engine's reader replaces the preset of the
// scenario's `shared_reader`, but not its other options. Throws InputError.
Setting expand_preset(Setting policy, const Setting* shared_reader = nullptr);

}  // namespace lakesim
