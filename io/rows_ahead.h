// Rows that a second thread parses while the first uses the earlier ones.
#pragma once

#include <memory>

#include "io/rows.h"

namespace lakesim {

// The same rows, and the same errors at the same places. Until the result is destroyed, nothing but
// the progress of their input may be used. That input must not be a pipe, which could keep the
// thread waiting for ever.
std::unique_ptr<Rows> parse_ahead(std::unique_ptr<Rows> rows);

}  // namespace lakesim
