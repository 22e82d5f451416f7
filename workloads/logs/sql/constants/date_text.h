// Dates as SQL literals and partitions' names spell them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace lakesim {

// A reading of the clock in the time zone of the query's session.
using LocalTime = std::chrono::local_seconds;
using LocalDay = std::chrono::local_days;

// Reads `2024-03-01` or `20240301`, and a time of day after it if there is one.
std::optional<LocalTime> parse_local_time(std::string_view text);

// As `2024-03-01`.
std::string day_text(LocalDay day);

}  // namespace lakesim
