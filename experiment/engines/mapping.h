// The mapping between an engine's properties and a policy's options, in both directions. It follows
// the engine's file alone. Reading a configuration and printing tuned settings both go through it.
//
// "Properties" here are a Setting that maps the engine's names to text in the engine's notation.
// Under kCatalogName it may also list the catalogs whose names are part of their properties'.
#pragma once

#include <string>
#include <vector>

#include "base/config/setting.h"
#include "experiment/engines/engine.h"
#include "sim/caching/policy.h"

namespace lakesim {

struct MappedOptions {
  Setting options = Setting::map();  // To be laid over the engine's preset.
  PerTier<bool> switched_off{};  // For Hive tables, by a switch, and not merely for want of a TTL.
};

// Throws InputError if a property is not the engine's, or its value is not in the engine's
// notation.
MappedOptions options_from_properties(const Engine& engine, const Setting& properties);

// The properties that give the engine this policy for the tables of `formats`, as far as it can
// express it. The result has the tuned properties, those that differ from their defaults, and those
// that are `already_set` in the user's configuration. It leaves out the properties of a cache that
// a switch turns off.
Setting properties_from_policy(const Engine& engine, const Policy& policy,
                               const Setting& already_set = {},
                               const FormatList& formats = all_formats());

// The text to paste into one place in the engine, such as one catalog's file.
struct PrintedBlock {
  std::string name;  // As in the engine's file, such as `delta_catalog`.
  std::string text;
};

// Each block that concerns `formats`, and has any of `properties` or says that it needs none.
std::vector<PrintedBlock> printed_blocks(const Engine& engine, const Setting& properties,
                                         const FormatList& formats = all_formats());

// The same as one text, which can be read back as a configuration.
std::string printed_properties(const Engine& engine, const Setting& properties,
                               const FormatList& formats = all_formats());

}  // namespace lakesim
