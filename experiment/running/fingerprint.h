// A hash of everything that determines an experiment's results. Runs from an earlier attempt or
// another machine may be combined only if their fingerprints are equal.
#pragma once

#include <string>
#include <string_view>

#include "base/config/setting.h"
#include "experiment/scenario/inputs.h"

namespace lakesim {

// Three hashes in hexadecimal, joined by hyphens: of the scenario, of the logs and catalogs that
// `inputs` has read, and of the running program.
std::string fingerprint_of(const Setting& scenario, const Inputs& inputs);

// For a message: "the scenario", "a log or catalog" or "the build of lakesim".
std::string_view what_differs(std::string_view fingerprint, std::string_view other);

}  // namespace lakesim
