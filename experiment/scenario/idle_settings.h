// Settings that are valid one by one, but that the rest of the scenario leaves without effect.
#pragma once

#include <span>

#include "experiment/results.h"
#include "experiment/running/model.h"

namespace lakesim {

// They are warnings, not errors: a sweep or a preset may make them so on purpose.
void warn_of_idle_settings(Results& results, std::span<const Model> models);

}  // namespace lakesim
