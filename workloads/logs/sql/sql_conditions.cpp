#include "workloads/logs/sql/sql_conditions.h"

#include <algorithm>
#include <utility>

namespace lakesim {
namespace {

// The test that `symbol` makes of a column on its left.
FilterOp comparison_test(SqlWord symbol) {
  switch (symbol) {
    case "<"_sql:
      return FilterOp::less;
    case "<="_sql:
      return FilterOp::at_most;
    case ">"_sql:
      return FilterOp::greater;
    case ">="_sql:
      return FilterOp::at_least;
    case "<>"_sql:
    case "!="_sql:
      return FilterOp::not_in;
    default:
      return FilterOp::in;
  }
}

// The test that `a op b` makes of b.
FilterOp mirrored_test(FilterOp op) {
  using enum FilterOp;
  switch (op) {
    case less:
      return greater;
    case at_most:
      return at_least;
    case greater:
      return less;
    case at_least:
      return at_most;
    default:
      return op;
  }
}

FilterOp negated_if(bool is_negated, FilterOp op) {
  using enum FilterOp;
  constexpr std::pair<FilterOp, FilterOp> kOpposites[]{
      {all_of, any_of}, {in, not_in}, {less, at_least}, {greater, at_most}, {is_null, is_not_null}};
  if (is_negated) {
    for (const auto& [one, other] : kOpposites) {
      if (op == one || op == other) {
        return op == one ? other : one;
      }
    }
  }
  return op;
}

// Passes one operand of AND or OR. The AND of a BETWEEN belongs to the operand.
SqlCursor take_operand_of(SqlWord connective, SqlCursor& tokens) {
  const SqlToken* first = tokens.begin();
  if (connective == "or"_sql) {
    return tokens.take_until("or"_sql);
  }
  tokens.take_until("and"_sql, "&&"_sql, "between"_sql);
  while (tokens.accept("between"_sql)) {
    tokens.take_until("and"_sql);
    tokens.take();
    tokens.take_until("and"_sql, "&&"_sql, "between"_sql);
  }
  return {first, tokens.begin()};
}

}  // namespace

std::optional<SqlColumn> as_column(SqlCursor tokens) {
  SqlColumn column;
  while (tokens.peek().is_name() &&
         !tokens.peek().is("null"_sql, "true"_sql, "false"_sql, "current_date"_sql,
                           "current_timestamp"_sql, "localtimestamp"_sql, "case"_sql)) {
    column = {column.token == nullptr ? 0 : column.token->name(), &tokens.take()};
    if (tokens.empty()) {
      return column;
    }
    if (!tokens.accept("."_sql)) {
      break;
    }
  }
  return std::nullopt;
}

std::optional<SqlColumn> take_next_column(SqlCursor& tokens) {
  SqlWord relation = 0;
  while (!tokens.empty()) {
    const SqlToken& token = tokens.peek();
    const SqlToken& next = tokens.peek(1);
    if (token.is("("_sql) && next.is("select"_sql, "with"_sql)) {
      tokens.take();  // A sub-query's columns are those of its own tables.
      continue;
    }
    tokens = {tokens.begin() + 1, tokens.end()};
    if (token.is_name() && next.is("."_sql)) {
      relation = token.name();
    } else if (token.is_name() && !next.is("("_sql) && next.kind != SqlToken::Kind::string) {
      return SqlColumn{relation, &token};
    }
  }
  return std::nullopt;
}

void SqlConditions::clear() {
  nodes.clear();
  equalities.clear();
  values_.clear();
}

void SqlConditions::add(SqlCursor clause, const SqlEnvironment& environment) {
  environment_ = &environment;
  add_joined(clause, "or"_sql, {});
}

// Adds operands that are joined by `connective`: first by OR, and within those by AND.
void SqlConditions::add_joined(SqlCursor tokens, SqlWord connective, Position position) {
  const bool is_or = connective == "or"_sql;
  const FilterOp op = negated_if(position.is_negated, is_or ? FilterOp::any_of : FilterOp::all_of);
  SqlCursor operand = take_operand_of(connective, tokens);
  const bool has_several = !tokens.empty();
  if (has_several) {
    add_node(op);
    position.is_required = position.is_required && op == FilterOp::all_of;
  }
  while (true) {
    if (is_or) {
      add_joined(operand, "and"_sql, position);
    } else {
      add_predicate(operand, position);
    }
    if (tokens.empty()) {
      break;
    }
    tokens.take();
    operand = take_operand_of(connective, tokens);
  }
  if (has_several) {
    add_node(FilterOp::end);
  }
}

void SqlConditions::add_predicate(SqlCursor tokens, Position position) {
  while (tokens.accept("not"_sql)) {
    position.is_negated = !position.is_negated;
  }
  if (tokens.is_bracketed() && !tokens.peek(1).is("select"_sql, "with"_sql)) {
    add_joined(tokens.take_brackets(), "or"_sql, position);
    return;
  }
  const std::size_t nodes_before = nodes.size();
  SqlCursor rest(tokens.begin(), tokens.end());
  const SqlCursor left =
      rest.take_until("="_sql, "=="_sql, "<"_sql, "<="_sql, ">"_sql, ">="_sql, "<>"_sql, "!="_sql,
                      "not"_sql, "global"_sql, "in"_sql, "between"_sql, "like"_sql, "is"_sql);
  if (rest.peek().kind == SqlToken::Kind::symbol) {
    const SqlWord symbol = rest.take().word;
    if (add_comparison(left, symbol, rest, position)) {
      return;
    }
  } else if (const auto operand = as_operand(left)) {
    if (add_keyword_test(*operand, rest, position.is_negated)) {
      return;
    }
  }
  nodes.resize(nodes_before);
  const bool has_subquery =
      std::ranges::any_of(tokens, [](const SqlToken& token) { return token.is("select"_sql); });
  const bool tests_bare_column = (as_operand(left) || as_operand(rest)) && !has_subquery;
  add_node(FilterOp::all_of);
  while (const auto column = take_next_column(tokens)) {
    add_node(tests_bare_column ? FilterOp::unknown : FilterOp::computed, *column);
  }
  add_node(FilterOp::end);
}

std::optional<SqlConditions::Operand> SqlConditions::as_operand(SqlCursor tokens) const {
  if (tokens.size() == 1 && !tokens.peek().is_name()) {
    return std::nullopt;
  }
  while (tokens.is_bracketed()) {
    tokens = tokens.take_brackets();
  }
  bool is_cast = false;
  SqlCursor rest = tokens;
  const SqlToken& function = rest.take();
  if (rest.is_bracketed() && function.is("date"_sql, "todate"_sql, "to_date"_sql, "cast"_sql,
                                         "try_cast"_sql, "from_iso8601_date"_sql)) {
    rest = rest.take_brackets();
    tokens = rest.take_until("as"_sql);
    if (!rest.empty() && !rest.peek(1).is("date"_sql)) {
      return std::nullopt;
    }
    is_cast = true;
  }
  const auto column = as_column(tokens);
  const auto is_named = [&](const NamedExpression& each) {
    return each.name == column->token->name();
  };
  if (!column || std::ranges::any_of(environment_->names, is_named)) {
    return std::nullopt;
  }
  return Operand{*column, is_cast};
}

bool SqlConditions::add_comparison(SqlCursor left, SqlWord symbol, SqlCursor right,
                                   Position position) {
  const FilterOp op = negated_if(position.is_negated, comparison_test(symbol));
  const auto on_left = as_operand(left);
  const auto on_right = as_operand(right);
  if (on_left && on_right) {
    if (op == FilterOp::in && position.is_required) {
      equalities.push_back({on_left->column, on_right->column});
    }
    add_node(FilterOp::always);  // No engine prunes by it while it plans.
    return true;
  }
  if (on_left || on_right) {
    return on_left ? add_test(*on_left, op, right) : add_test(*on_right, mirrored_test(op), left);
  }
  // Tools write `1 = 0` to get a table's columns and no rows, and `1 = 1` to start a clause.
  const auto one = constant_text(left, *environment_);
  const auto other = constant_text(right, *environment_);
  if (!one || !other || (op != FilterOp::in && op != FilterOp::not_in)) {
    return false;
  }
  add_node((one == other) == (op == FilterOp::in) ? FilterOp::all_of : FilterOp::any_of);
  add_node(FilterOp::end);
  return true;
}

// `rest` starts with IN, BETWEEN, LIKE or IS, or with the NOT before them.
bool SqlConditions::add_keyword_test(const Operand& operand, SqlCursor rest, bool is_negated) {
  rest.accept("global"_sql);
  const bool has_is = rest.accept("is"_sql);
  is_negated = is_negated != rest.accept("not"_sql);
  const SqlToken& keyword = rest.take();
  if (has_is && keyword.is("null"_sql) && rest.empty()) {
    add_node(negated_if(is_negated, FilterOp::is_null), operand.column);
    return true;
  }
  if (keyword.is("in"_sql)) {
    const bool is_list = rest.peek().is("("_sql, "["_sql) && rest.peek().length == rest.size();
    return add_list(operand, is_list ? rest.take_brackets() : rest, is_negated);
  }
  if (keyword.is("between"_sql)) {
    const SqlCursor low = rest.take_until("and"_sql);
    rest.take();
    add_node(negated_if(is_negated, FilterOp::all_of));
    const bool is_known = add_test(operand, negated_if(is_negated, FilterOp::at_least), low) &&
                          add_test(operand, negated_if(is_negated, FilterOp::at_most), rest);
    add_node(FilterOp::end);
    return is_known;
  }
  if (!keyword.is("like"_sql) || is_negated || rest.size() != 1 ||
      rest.peek().kind != SqlToken::Kind::string) {
    return false;
  }
  const std::string_view pattern = rest.peek().text;
  const std::string_view prefix = pattern.substr(0, pattern.find_first_of("%_\\"));
  if (!fits_in_filter(prefix) || (prefix != pattern && pattern.substr(prefix.size()) != "%")) {
    return false;
  }
  add_node(prefix == pattern ? FilterOp::in : FilterOp::starts_with, operand.column, prefix);
  return true;
}

bool SqlConditions::add_list(const Operand& operand, SqlCursor items, bool is_negated) {
  const FilterOp op = negated_if(is_negated, FilterOp::in);
  if (operand.is_cast_to_date) {
    add_node(negated_if(is_negated, FilterOp::any_of));
    while (!items.empty()) {
      if (!add_test(operand, op, items.take_item())) {
        return false;
      }
    }
    add_node(FilterOp::end);
    return true;
  }
  add_node(op, operand.column);
  while (!items.empty()) {
    const auto value = constant_text(items.take_item(), *environment_, constant_);
    if (!value || !fits_in_filter(*value)) {
      return false;
    }
    (values_ += kBeforeValue).append(*value);
  }
  nodes.back().values_end = static_cast<std::uint32_t>(values_.size());
  return true;
}

bool SqlConditions::add_test(const Operand& operand, FilterOp op, SqlCursor constant) {
  const auto value = constant_text(constant, *environment_, constant_);
  if (!value || !fits_in_filter(*value)) {
    return false;
  }
  if (!operand.is_cast_to_date) {
    add_node(op, operand.column, value);
    return true;
  }
  const auto time = parse_local_time(*value);
  if (!time) {
    return false;
  }
  const LocalDay day = std::chrono::floor<std::chrono::days>(*time);
  if (day != *time && (op == FilterOp::at_least || op == FilterOp::less)) {
    add_day_test(operand.column, op, day + std::chrono::days(1));
  } else {
    add_day_test(operand.column, op, day);
  }
  return true;
}

// The column may hold hours as well as days, so its date is `day` from that midnight to the next.
void SqlConditions::add_day_test(const SqlColumn& column, FilterOp op, LocalDay day) {
  using enum FilterOp;
  const std::string next = day_text(day + std::chrono::days(1));
  if (op == in || op == not_in) {
    add_node(negated_if(op == not_in, all_of));
    add_node(negated_if(op == not_in, at_least), column, day_text(day));
    add_node(negated_if(op == not_in, less), column, next);
    add_node(end);
  } else if (op == at_most || op == greater) {
    add_node(op == at_most ? less : at_least, column, next);
  } else {
    add_node(op, column, day_text(day));
  }
}

inline void SqlConditions::add_node(FilterOp op, const SqlColumn& column,
                                    std::optional<std::string_view> value) {
  const auto begin = static_cast<std::uint32_t>(values_.size());
  if (value) {
    (values_ += kBeforeValue).append(*value);
  }
  nodes.emplace_back(op, column, begin, static_cast<std::uint32_t>(values_.size()));
}

}  // namespace lakesim
