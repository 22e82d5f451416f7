// What a reader of the results must know: how they were made, and what may make them mislead.
#pragma once

#include <span>

#include "experiment/results.h"
#include "experiment/running/model.h"

namespace lakesim {

// Even if none goes wrong, it takes about this many queries to show that under 1% do.
inline constexpr double kFewestLoggedQueries = 400;

// A shorter log shows one burst of work, and no TTL of the usual lengths runs out in it.
inline constexpr Duration kShortestLog = std::chrono::hours(1);

// The longest time that one of the model's caches takes to settle, among those that ever do.
Duration warmup_needed(const Model& model);

// Adds warnings and notes, and the logs' accounts. `models` has one for each sweep point.
void add_caveats(Results& results, std::span<const Model> models);

// Adds the sentence unless it is there.
void say_once(std::vector<std::string>& sentences, const std::string& sentence);

}  // namespace lakesim
