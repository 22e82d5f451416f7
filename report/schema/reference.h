// The manual's reference pages, as Markdown, made from the declarations that the program runs on.
#pragma once

#include <string>
#include <vector>

#include "base/config/options.h"
#include "experiment/registries.h"

namespace lakesim {

// Each option is described once, however many places accept it.
std::string key_reference(const Registries& registries);

std::string metric_reference();

// The words that an option accepts, including names from the registries, such as eviction policies.
std::vector<std::string> words_for_key(const Shape& key, const Registries& registries);

}  // namespace lakesim
