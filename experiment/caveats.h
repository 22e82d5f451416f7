// What a reader of the results must know: how they were made, and what may make them mislead.
#pragma once

#include <span>

#include "experiment/results.h"
#include "experiment/running/model.h"

namespace lakesim {

// Adds warnings and notes, and the logs' accounts. `models` has one for each sweep point.
void add_caveats(Results& results, std::span<const Model> models);

// Adds the sentence unless it is there.
void say_once(std::vector<std::string>& sentences, const std::string& sentence);

}  // namespace lakesim
