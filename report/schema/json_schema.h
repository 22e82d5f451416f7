// The scenario file as a JSON Schema (draft 7), for editors. It knows keys, words and the look of
// values. Rules that join several keys are checked only by lakesim itself.
#pragma once

#include <string>

#include "experiment/registries.h"

namespace lakesim {

std::string scenario_json_schema(const Registries& registries);

}  // namespace lakesim
