// The manual's reference pages, as Markdown, made from the declarations that the program runs on.
#pragma once

#include <string>
#include <vector>

#include "base/config/options.h"
#include "experiment/registries.h"

namespace lakesim {

// Each key is described once, however many places take it.
std::string key_reference(const Registries& registries);

std::string metric_reference();

// The words that a key takes, with those that are looked up only when a scenario is run.
std::vector<std::string> words_for_key(const Shape& key, const Registries& registries);

}  // namespace lakesim
