// Works out the expressions that queries compare partition columns with: literals, and dates that
// are counted from the query's time, such as `current_date - 7` or `yesterday()`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "workloads/logs/sql/constants/date_text.h"
#include "workloads/logs/sql/sql_tokens.h"

namespace lakesim {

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

// The same without a copy of a literal. The result may refer to `storage`.
inline std::optional<std::string_view> constant_text(SqlCursor expression,
                                                     const SqlEnvironment& environment,
                                                     std::string& storage) {
  const SqlToken& first = expression.peek();
  if (expression.size() == 1 &&
      (first.kind == SqlToken::Kind::string || first.kind == SqlToken::Kind::number)) {
    return first.text;
  }
  std::optional<std::string> text = constant_text(expression, environment);
  return text ? std::optional<std::string_view>(storage = std::move(*text)) : std::nullopt;
}

}  // namespace lakesim
