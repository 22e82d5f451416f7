// The scenario file as a JSON Schema (draft 7), for editors. It checks the names of options and the
// form of their values. Rules that involve several options are checked only by lakesim itself.
#pragma once

#include <string>

#include "experiment/registries.h"

namespace lakesim {

std::string scenario_json_schema(const Registries& registries);

}  // namespace lakesim
