#include "workloads/logs/sql/sql_constant.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "io/timestamp.h"

namespace lakesim {
namespace {

namespace chrono = std::chrono;

struct SqlValue {
  enum class Type : std::uint8_t { unknown, text, integer, date, timestamp, seconds, months };

  Type type = Type::unknown;
  std::int64_t number = 0;  // An integer, seconds since 1970, or an interval's length.
  std::string text;

  bool is_time() const { return type == Type::date || type == Type::timestamp; }
  bool is_interval() const { return type == Type::seconds || type == Type::months; }
  LocalTime time() const { return LocalTime(chrono::seconds(number)); }
  LocalDay day() const { return chrono::floor<chrono::days>(time()); }
};

using SqlType = SqlValue::Type;

constexpr std::int64_t kSecondsInDay = 86'400;

// Arithmetic is done only on numbers below this, so it cannot overflow.
constexpr std::int64_t kLargestSqlOperand = 1'000'000'000;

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

// As a date or a timestamp, whichever it spells.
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

// A unit of time, in the singular or the plural.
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

// `time` plus or minus an interval. A bare number counts days.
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

SqlValue truncated_time(const SqlValue& from, SqlWord unit) {
  const SqlValue time = as_time(from);
  if (!time.is_time()) {
    return {};
  }
  const chrono::year_month_day date(time.day());
  const auto month = static_cast<unsigned>(date.month());
  switch (unit) {
    case "hour"_sql:
      return time_value(time.type, chrono::floor<chrono::hours>(time.time()));
    case "day"_sql:
      return time_value(time.type, time.day());
    case "week"_sql:
      return time_value(time.type, time.day() - (chrono::weekday(time.day()) - chrono::Monday));
    case "month"_sql:
      return time_value(time.type, LocalDay(date.year() / date.month() / 1));
    case "quarter"_sql:
      return time_value(time.type,
                        LocalDay(date.year() / chrono::month(month - (month - 1) % 3) / 1));
    case "year"_sql:
      return time_value(time.type, LocalDay(date.year() / 1 / 1));
    default:
      return {};
  }
}

// `format` is MySQL's (`%Y-%m-%d`) or Java's (`yyyy-MM-dd`), with fields no finer than the hour.
SqlValue formatted_time(const SqlValue& from, const std::string& format) {
  const SqlValue time = as_text(as_time(from, SqlType::timestamp));
  if (time.type == SqlType::unknown) {
    return {};
  }
  const std::string& all = time.text;
  const std::string year = all.substr(0, 4);
  const std::string month = all.substr(5, 2);
  const std::string day = all.substr(8, 2);
  const std::string hour = all.substr(11, 2);
  std::string text = absl::StrReplaceAll(format, {{"%F", all.substr(0, 10)},
                                                  {"%Y", year},
                                                  {"yyyy", year},
                                                  {"YYYY", year},
                                                  {"%m", month},
                                                  {"MM", month},
                                                  {"%d", day},
                                                  {"dd", day},
                                                  {"%H", hour},
                                                  {"HH", hour}});
  const bool has_other_fields = std::ranges::any_of(text, absl::ascii_isalpha);
  return has_other_fields ? SqlValue{} : SqlValue{SqlType::text, 0, std::move(text)};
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

SqlValue call_with_one(SqlWord function, const SqlValue& value) {
  switch (function) {
    case "date"_sql:
    case "todate"_sql:
    case "todate32"_sql:
    case "to_date"_sql:
    case "from_iso8601_date"_sql:
      return as_time(value, SqlType::date);
    case "todatetime"_sql:
      return as_time(value, SqlType::timestamp);
    case "tostring"_sql:
    case "to_iso8601"_sql:
      return as_text(value);
    case "toyyyymmdd"_sql:
      return as_integer(formatted_time(value, "%Y%m%d"));
    case "toyyyymm"_sql:
      return as_integer(formatted_time(value, "%Y%m"));
    case "year"_sql:
    case "toyear"_sql:
      return as_integer(formatted_time(value, "%Y"));
    case "month"_sql:
    case "tomonth"_sql:
      return as_integer(formatted_time(value, "%m"));
    case "day"_sql:
    case "dayofmonth"_sql:
    case "todayofmonth"_sql:
      return as_integer(formatted_time(value, "%d"));
    case "hour"_sql:
    case "tohour"_sql:
      return as_integer(formatted_time(value, "%H"));
    case "tostartofday"_sql:
      return truncated_time(as_time(value, SqlType::timestamp), "day"_sql);
    case "tomonday"_sql:
      return truncated_time(as_time(value, SqlType::date), "week"_sql);
    case "tostartofmonth"_sql:
      return truncated_time(as_time(value, SqlType::date), "month"_sql);
    case "tostartofyear"_sql:
      return truncated_time(as_time(value, SqlType::date), "year"_sql);
    case "tointervalhour"_sql:
      return interval_of(value, "hour"_sql);
    case "tointervalday"_sql:
      return interval_of(value, "day"_sql);
    case "tointervalweek"_sql:
      return interval_of(value, "week"_sql);
    case "tointervalmonth"_sql:
      return interval_of(value, "month"_sql);
    default:
      return {};
  }
}

SqlValue call_with_two(SqlWord function, const SqlValue& first, const SqlValue& second) {
  switch (function) {
    case "date_add"_sql:
    case "dateadd"_sql:
    case "adddate"_sql:
    case "adddays"_sql:
    case "days_add"_sql:
      return shifted_time(first, second, 1);
    case "date_sub"_sql:
    case "datesub"_sql:
    case "subdate"_sql:
    case "subtractdays"_sql:
    case "days_sub"_sql:
      return shifted_time(first, second, -1);
    case "add_months"_sql:
    case "addmonths"_sql:
    case "months_add"_sql:
      return shifted_time(first, interval_of(second, "month"_sql), 1);
    case "subtractmonths"_sql:
    case "months_sub"_sql:
      return shifted_time(first, interval_of(second, "month"_sql), -1);
    case "date_trunc"_sql:  // Doris takes the unit last.
      return as_time(first).is_time() ? truncated_time(first, time_unit(second.text))
                                      : truncated_time(second, time_unit(first.text));
    case "date_format"_sql:
    case "format_datetime"_sql:
    case "formatdatetime"_sql:
      return second.type == SqlType::text ? formatted_time(first, second.text) : SqlValue{};
    case "cast"_sql:
    case "_cast"_sql:
      return cast_value(first, sql_word(second.text));
    default:
      return {};
  }
}

class ConstantFolder {
 public:
  explicit ConstantFolder(const SqlEnvironment& environment) : environment_(environment) {}

  SqlValue value_of(SqlCursor tokens) {
    // Names can refer to each other, so the work is counted, not only the depth.
    if (++steps_ > kMostSteps) {
      return {};
    }
    SqlValue value = take_operand(tokens);
    while (value.type != SqlType::unknown && tokens.peek().is("+"_sql, "-"_sql)) {
      const int sign = tokens.take().is("+"_sql) ? 1 : -1;
      value = sum_of_values(value, take_operand(tokens), sign);
    }
    return tokens.empty() ? std::move(value) : SqlValue{};
  }

 private:
  static constexpr int kMostSteps = 64;

  SqlValue take_operand(SqlCursor& tokens) {
    const bool is_negative = tokens.accept("-"_sql);
    SqlValue value = take_primary(tokens);
    while (tokens.accept("::"_sql)) {
      value = cast_value(value, tokens.take().word);
    }
    if (is_negative) {
      return sum_of_values({SqlType::integer}, value, -1);
    }
    return value;
  }

  SqlValue take_primary(SqlCursor& tokens) {
    if (tokens.peek().is("("_sql)) {
      return value_of(tokens.take_brackets());
    }
    const SqlToken& token = tokens.take();
    if (token.kind == SqlToken::Kind::string || token.kind == SqlToken::Kind::number) {
      SqlValue text{SqlType::text, 0, std::string(token.text)};
      SqlValue integer = token.kind == SqlToken::Kind::number ? as_integer(text) : SqlValue{};
      return integer.type == SqlType::unknown ? std::move(text) : std::move(integer);
    }
    if (token.is("interval"_sql)) {
      return take_interval(tokens);
    }
    if (token.is("date"_sql, "timestamp"_sql, "varchar"_sql) &&
        tokens.peek().kind == SqlToken::Kind::string) {
      return cast_value({SqlType::text, 0, std::string(tokens.take().text)}, token.word);
    }
    if (tokens.peek().is("("_sql)) {
      return call(token.word, tokens.take_brackets());
    }
    if (token.is("true"_sql, "false"_sql)) {
      return {SqlType::text, 0, token.is("true"_sql) ? "true" : "false"};
    }
    if (token.is("current_date"_sql, "current_timestamp"_sql, "localtimestamp"_sql)) {
      return clock(token.word);
    }
    const auto named = std::ranges::find(environment_.names, token.name(), &NamedExpression::name);
    return named == environment_.names.end() ? SqlValue{} : value_of(named->expression);
  }

  // What follows INTERVAL: `7 DAY`, `'7' DAY` or `'7 days'`.
  SqlValue take_interval(SqlCursor& tokens) {
    const std::string_view text = tokens.peek().text;
    if (const std::size_t blank = text.find(' '); blank != std::string_view::npos) {
      tokens.take();
      return interval_of({SqlType::text, 0, std::string(text.substr(0, blank))},
                         time_unit(text.substr(blank + 1)));
    }
    if (++steps_ > kMostSteps) {
      return {};
    }
    const SqlValue count = take_operand(tokens);
    return interval_of(count, time_unit(tokens.take().text));
  }

  SqlValue clock(SqlWord function) const {
    if (!environment_.now) {
      return {};
    }
    switch (function) {
      case "current_date"_sql:
      case "curdate"_sql:
      case "today"_sql:
        return time_value(SqlType::date, *environment_.now);
      case "yesterday"_sql:
        return time_value(SqlType::date, *environment_.now - chrono::days(1));
      case "current_timestamp"_sql:
      case "localtimestamp"_sql:
      case "now"_sql:
        return time_value(SqlType::timestamp, *environment_.now);
      default:
        return {};
    }
  }

  SqlValue call(SqlWord function, SqlCursor arguments) {
    if (arguments.empty()) {
      return clock(function);
    }
    if (function == "cast"_sql || function == "try_cast"_sql) {
      SqlCursor rest = arguments;
      const SqlCursor operand = rest.take_until("as"_sql);
      if (rest.accept("as"_sql)) {
        return cast_value(value_of(operand), rest.peek().word);
      }
    }
    const SqlCursor first = arguments.take_item();
    if (arguments.empty()) {
      return call_with_one(function, value_of(first));
    }
    const SqlValue second = value_of(arguments.take_item());
    if (arguments.empty()) {
      return call_with_two(function, value_of(first), second);
    }
    // The only functions of three arguments that are known are like date_add('day', -7, date).
    return call_with_two(function, value_of(arguments),
                         interval_of(second, time_unit(first.peek().text)));
  }

  const SqlEnvironment& environment_;
  int steps_ = 0;
};

}  // namespace

std::optional<LocalTime> parse_local_time(std::string_view text) {
  constexpr std::array<std::size_t, 6> kWidths{4, 2, 2, 2, 2, 2};
  std::array<unsigned, 6> fields{};  // From the year to the second.
  std::size_t count = 0;
  for (; count < fields.size() && !text.empty(); ++count) {
    if (count > 0 && std::string_view("-/ T:").find(text[0]) != std::string_view::npos) {
      text.remove_prefix(1);
    }
    const std::size_t width = kWidths[count];
    const std::string_view digits = text.substr(0, width);
    const char* end =
        std::from_chars(digits.data(), digits.data() + digits.size(), fields[count]).ptr;
    if (end - digits.data() != static_cast<std::ptrdiff_t>(width)) {
      return std::nullopt;
    }
    text.remove_prefix(width);
  }
  const auto [year, month, day, hour, minute, second] = fields;
  const auto date = chrono::year(static_cast<int>(year)) / chrono::month(month) / chrono::day(day);
  const bool is_whole = text.empty() || text[0] == '.';  // A fraction of a second is dropped.
  if (count < 3 || !is_whole || !date.ok() || hour > 23 || minute > 59 || second > 59) {
    return std::nullopt;
  }
  return LocalDay(date) + chrono::seconds(hour * 3600 + minute * 60 + second);
}

std::string day_text(LocalDay day) {
  const chrono::year_month_day date(day);
  int digits = static_cast<int>(date.year()) * 10'000 +
               static_cast<int>(static_cast<unsigned>(date.month()) * 100 +
                                static_cast<unsigned>(date.day()));
  std::string text = "0000-00-00";
  for (const std::size_t place : {9, 8, 6, 5, 3, 2, 1, 0}) {
    text[place] = static_cast<char>('0' + digits % 10);
    digits /= 10;
  }
  return text;
}

std::optional<std::string> constant_text(SqlCursor expression, const SqlEnvironment& environment) {
  const SqlToken& first = expression.peek();
  if (expression.size() == 1 &&
      (first.kind == SqlToken::Kind::string || first.kind == SqlToken::Kind::number)) {
    return std::string(first.text);
  }
  return text_of_value(ConstantFolder(environment).value_of(expression));
}

}  // namespace lakesim
