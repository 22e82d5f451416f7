#include "workloads/logs/sql/constants/sql_value.h"

#include <absl/strings/numbers.h>

#include <cstdlib>
#include <utility>

#include "io/timestamp.h"

namespace lakesim {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t kSecondsInDay = 86'400;

// Arithmetic is done only on numbers below this, so it cannot overflow.
constexpr std::int64_t kLargestSqlOperand = 1'000'000'000;

}  // namespace

SqlValue time_value(SqlType type, LocalTime time) {
  constexpr LocalDay kFirst{chrono::year(1) / 1 / 1};
  constexpr LocalDay kLast{chrono::year(9999) / 12 / 31};
  if (time < kFirst || time > kLast) {
    return {};
  }
  return {type, LocalTime(type == SqlType::date ? chrono::floor<chrono::days>(time) : time)
                    .time_since_epoch()
                    .count()};
}

std::optional<std::string> text_of_value(SqlValue value) {
  switch (value.type) {
    case SqlType::text:
      return std::move(value.text);
    case SqlType::integer:
      return std::to_string(value.number);
    case SqlType::date:
      return day_text(value.day());
    case SqlType::timestamp:
      return format_timestamp(value.time() - value.day(), day_text(value.day()) + " %H:%M:%S");
    default:
      return std::nullopt;
  }
}

SqlValue as_text(SqlValue value) {
  auto text = text_of_value(std::move(value));
  return text ? SqlValue{SqlType::text, 0, std::move(*text)} : SqlValue{};
}

SqlValue as_integer(const SqlValue& value) {
  std::int64_t number = value.number;
  const bool is_integer = value.type == SqlType::integer ||
                          (value.type == SqlType::text && absl::SimpleAtoi(value.text, &number));
  return is_integer && number > -kLargestSqlOperand && number < kLargestSqlOperand
             ? SqlValue{SqlType::integer, number}
             : SqlValue{};
}

SqlValue as_time(const SqlValue& value) {
  if (value.is_time()) {
    return value;
  }
  const auto time = value.type == SqlType::text ? parse_local_time(value.text) : std::nullopt;
  return time ? time_value(value.text.size() > 10 ? SqlType::timestamp : SqlType::date, *time)
              : SqlValue{};
}

SqlValue as_time(const SqlValue& value, SqlType type) {
  const SqlValue time = as_time(value);
  return time.is_time() ? time_value(type, time.time()) : SqlValue{};
}

SqlWord time_unit(std::string_view name) {
  return sql_word(name.substr(0, name.size() - (name.ends_with('s') || name.ends_with('S'))));
}

SqlValue interval_of(const SqlValue& count, SqlWord unit) {
  const SqlValue integer = as_integer(count);
  if (integer.type == SqlType::unknown) {
    return {};
  }
  switch (unit) {
    case "second"_sql:
      return {SqlType::seconds, integer.number};
    case "minute"_sql:
      return {SqlType::seconds, integer.number * 60};
    case "hour"_sql:
      return {SqlType::seconds, integer.number * 3600};
    case "day"_sql:
      return {SqlType::seconds, integer.number * kSecondsInDay};
    case "week"_sql:
      return {SqlType::seconds, integer.number * 7 * kSecondsInDay};
    case "month"_sql:
      return {SqlType::months, integer.number};
    case "quarter"_sql:
      return {SqlType::months, integer.number * 3};
    case "year"_sql:
      return {SqlType::months, integer.number * 12};
    default:
      return {};
  }
}

SqlValue shifted_time(const SqlValue& from, const SqlValue& by, int sign) {
  const SqlValue time = as_time(from);
  const SqlValue interval = by.is_interval() ? by : interval_of(by, "day"_sql);
  constexpr std::int64_t kMostMonths = 120'000;
  if (!time.is_time() || !interval.is_interval()) {
    return {};
  }
  if (interval.type == SqlType::seconds) {
    return time_value(interval.number % kSecondsInDay == 0 ? time.type : SqlType::timestamp,
                      time.time() + chrono::seconds(sign * interval.number));
  }
  if (std::abs(interval.number) > kMostMonths) {
    return {};
  }
  const auto date = chrono::year_month_day(time.day()) + chrono::months(sign * interval.number);
  const LocalDay day =
      date.ok() ? LocalDay(date) : LocalDay(date.year() / date.month() / chrono::last);
  return time_value(time.type, day + (time.time() - time.day()));
}

SqlValue sum_of_values(const SqlValue& left, const SqlValue& right, int sign) {
  if (left.type == SqlType::integer && right.type == SqlType::integer) {
    return as_integer({SqlType::integer, left.number + sign * right.number});
  }
  if (left.type == SqlType::timestamp && right.type == SqlType::integer) {
    return shifted_time(left, interval_of(right, "second"_sql), sign);  // As ClickHouse does.
  }
  const bool is_defined = left.is_time() || right.is_interval();
  return is_defined ? shifted_time(left, right, sign) : SqlValue{};
}

SqlValue cast_value(const SqlValue& value, SqlWord type) {
  switch (type) {
    case "date"_sql:
    case "date32"_sql:
      return as_time(value, SqlType::date);
    case "timestamp"_sql:
    case "datetime"_sql:
      return as_time(value, SqlType::timestamp);
    case "varchar"_sql:
    case "string"_sql:
    case "char"_sql:
    case "text"_sql:
      return as_text(value);
    case "int"_sql:
    case "integer"_sql:
    case "bigint"_sql:
    case "signed"_sql:
    case "int32"_sql:
    case "uint32"_sql:
      return as_integer(value);
    default:
      return {};
  }
}

}  // namespace lakesim
