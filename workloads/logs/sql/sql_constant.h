// Works out the expressions that queries compare partition columns with: literals, and dates that
// are counted from the query's time, such as `current_date - 7` or `yesterday()`.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "workloads/logs/sql/sql_tokens.h"

namespace lakesim {

// A reading of the clock in the time zone of the query's session.
using LocalTime = std::chrono::local_seconds;
using LocalDay = std::chrono::local_days;

// Reads `2024-03-01` or `20240301`, and a time of day after it if there is one.
std::optional<LocalTime> parse_local_time(std::string_view text);

// As `2024-03-01`.
std::string day_text(LocalDay day);

// A name that ClickHouse's `WITH expression AS name` gives to an expression.
struct NamedExpression {
  SqlWord name;
  SqlCursor expression;
};

// What an expression may refer to.
struct SqlEnvironment {
  std::optional<LocalTime> now;  // Unknown in a log whose times are not dates.
  std::span<const NamedExpression> names;
};

// The value as a partition's name would spell it. Nothing if the expression is not a constant, or
// calls a function that is not known here.
std::optional<std::string> constant_text(SqlCursor expression, const SqlEnvironment& environment);

}  // namespace lakesim
