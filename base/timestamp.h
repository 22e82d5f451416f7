// A moment as a log states it. io/timestamp.h reads and writes these.
#pragma once

#include "base/units.h"

namespace lakesim {

// The time since 1970-01-01 00:00 UTC; or, in a log of small numbers, since the log's own zero.
using Timestamp = Duration;

}  // namespace lakesim
