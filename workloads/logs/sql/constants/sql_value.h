// The values of constant SQL expressions, and their conversions and arithmetic. An operation that
// is not defined for its operands gives an unknown value.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "workloads/logs/sql/constants/date_text.h"
#include "workloads/logs/sql/sql_tokens.h"

namespace lakesim {

struct SqlValue {
  enum class Type : std::uint8_t { unknown, text, integer, date, timestamp, seconds, months };

  Type type = Type::unknown;
  std::int64_t number = 0;  // An integer, seconds since 1970, or an interval's length.
  std::string text;

  bool is_time() const { return type == Type::date || type == Type::timestamp; }
  bool is_interval() const { return type == Type::seconds || type == Type::months; }
  LocalTime time() const { return LocalTime(std::chrono::seconds(number)); }
  LocalDay day() const { return std::chrono::floor<std::chrono::days>(time()); }
};

using SqlType = SqlValue::Type;

// A date or a timestamp. It is unknown outside the years 1 to 9999.
SqlValue time_value(SqlType type, LocalTime time);

// As a partition's name would spell it. Nothing for an interval or an unknown value.
std::optional<std::string> text_of_value(SqlValue value);

SqlValue as_text(SqlValue value);
SqlValue as_integer(const SqlValue& value);

// The first gives a date or a timestamp, whichever the value spells.
SqlValue as_time(const SqlValue& value);
SqlValue as_time(const SqlValue& value, SqlType type);

// `type` is the name of a type, as in a CAST.
SqlValue cast_value(const SqlValue& value, SqlWord type);

// The word for a unit of time, from its name in the singular or the plural.
SqlWord time_unit(std::string_view name);

SqlValue interval_of(const SqlValue& count, SqlWord unit);

// `from` plus or minus an interval, by `sign`. A bare number counts days.
SqlValue shifted_time(const SqlValue& from, const SqlValue& by, int sign);

// What `+` or `-` gives, by `sign`.
SqlValue sum_of_values(const SqlValue& left, const SqlValue& right, int sign);

}  // namespace lakesim
