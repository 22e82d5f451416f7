// Describes which partitions some reads or writes take, counted back from the newest. Writes mostly
// change the newest partition, so the share of reads that take it decides much of the staleness.
#pragma once

#include <optional>
#include <span>

#include "analysis/fit/activity.h"

namespace lakesim::fitting {

// Sets `select` and `sometimes`, and no table.
TableChoice fit_read_selections(const Reads& reads);

// Nothing if the action's default will do. The series are of one kind, and there is at least one.
std::optional<Selection> fit_write_selection(std::span<const WriteSeries* const> series);

}  // namespace lakesim::fitting
