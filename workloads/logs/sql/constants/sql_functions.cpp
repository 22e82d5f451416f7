#include "workloads/logs/sql/constants/sql_functions.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

namespace lakesim {
namespace {

namespace chrono = std::chrono;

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

}  // namespace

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

}  // namespace lakesim
