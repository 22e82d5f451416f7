#include "workloads/logs/sql/constants/sql_constant.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "workloads/logs/sql/constants/sql_functions.h"

namespace lakesim {
namespace {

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
        return time_value(SqlType::date, *environment_.now - std::chrono::days(1));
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

std::optional<std::string> constant_text(SqlCursor expression, const SqlEnvironment& environment) {
  const SqlToken& first = expression.peek();
  if (expression.size() == 1 &&
      (first.kind == SqlToken::Kind::string || first.kind == SqlToken::Kind::number)) {
    return std::string(first.text);
  }
  return text_of_value(ConstantFolder(environment).value_of(expression));
}

}  // namespace lakesim
