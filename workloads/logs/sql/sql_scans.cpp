#include "workloads/logs/sql/sql_scans.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace lakesim {
namespace {

// CTEs that each read the last one twice would take exponential time, so the work is bounded.
constexpr std::int64_t kMostScanSteps = 2'000'000;
constexpr std::size_t kStepsOfScan = 200;
constexpr int kDeepestQuery = 100;
constexpr std::size_t kAllRelations = std::numeric_limits<std::size_t>::max();

bool ends_an_expression(const SqlToken& token) {
  return token.kind == SqlToken::Kind::symbol
             ? token.is(")"_sql, "]"_sql)
             : !token.is("select"_sql, "from"_sql, "join"_sql, "where"_sql, "prewhere"_sql,
                         "on"_sql, "and"_sql, "or"_sql, "not"_sql, "as"_sql, "by"_sql,
                         "distinct"_sql);
}

// Whether a clause of a SELECT starts at the cursor, which must not be at the SELECT's first token.
// Some of the keywords are also good names for columns, so their neighbours decide.
bool starts_clause(const SqlCursor& tokens) {
  const SqlToken* token = tokens.begin();
  switch (token->word) {
    case "from"_sql:  // But not in IS DISTINCT FROM.
      return !token[-1].is("distinct"_sql);
    case "where"_sql:
    case "prewhere"_sql:
    case "having"_sql:
      return true;
    case "group"_sql:
    case "order"_sql:
    case "sort"_sql:
    case "cluster"_sql:
    case "distribute"_sql:
      return tokens.peek(1).is("by"_sql);
    case "limit"_sql:
    case "offset"_sql:
    case "fetch"_sql:
    case "window"_sql:
    case "qualify"_sql:
    case "settings"_sql:
    case "format"_sql:
    case "into"_sql:
      return ends_an_expression(token[-1]) && !tokens.peek(1).is("from"_sql, ","_sql);
    case "with"_sql:  // WITH NO DATA, or WITH TOTALS.
      return !tokens.peek(1).is("ordinality"_sql);
    default:
      return false;
  }
}

SqlCursor take_clause(SqlCursor& tokens) {
  const SqlToken* const first = tokens.begin();
  const SqlToken* at = first;
  while (at < tokens.end() &&
         (at->kind != SqlToken::Kind::word || !starts_clause({at, tokens.end()}))) {
    at += at->length;
  }
  tokens = {std::min(at, tokens.end()), tokens.end()};
  return {first, tokens.begin()};
}

// Passes one operand of UNION, INTERSECT or EXCEPT, and the operator after it.
SqlCursor take_set_operand(SqlCursor& tokens) {
  const SqlToken* first = tokens.begin();
  while (true) {
    tokens.take_until("union"_sql, "intersect"_sql, "except"_sql, "minus"_sql);
    const SqlCursor operand(first, tokens.begin());
    tokens.take();
    tokens.accept("all"_sql, "distinct"_sql);
    const bool lists_columns = !operand.empty() && operand.end()[-1].is("*"_sql);  // * EXCEPT (a)
    if (tokens.empty() || !lists_columns) {
      return operand;
    }
  }
}

bool starts_join(const SqlCursor& tokens) {
  return tokens.peek().is(","_sql, "join"_sql, "inner"_sql, "cross"_sql, "natural"_sql,
                          "full"_sql) ||
         (tokens.peek().is("left"_sql, "right"_sql, "global"_sql, "any"_sql, "all"_sql, "asof"_sql,
                           "semi"_sql, "anti"_sql, "array"_sql, "lateral"_sql) &&
          !tokens.peek(1).is("("_sql, "["_sql, "in"_sql, "not"_sql));
}

// Whether brackets hold a query, and not tables that are joined.
bool holds_query(SqlCursor inside) {
  while (inside.peek().is("("_sql)) {
    SqlCursor rest = inside;
    inside = rest.take_brackets();
    if (!rest.empty()) {
      return rest.peek().is("union"_sql, "intersect"_sql, "except"_sql, "order"_sql, "limit"_sql);
    }
  }
  return inside.at_query() || inside.peek().is("values"_sql, "table"_sql);
}

}  // namespace

void ScanFinder::reset(std::optional<LocalTime> now) {
  now_ = now;
  definitions_.clear();
  named_expressions_.clear();
  conditions_.clear();
  filters_used_ = 0;
  steps_left_ = kMostScanSteps;
}

bool ScanFinder::spend(std::size_t steps) {
  steps_left_ -= static_cast<std::int64_t>(steps);
  return !gave_up();
}

void ScanFinder::add_query(SqlCursor query, std::vector<SqlScan>& scans) {
  scans_ = &scans;
  walk_query(query, nullptr, {});
}

void ScanFinder::add_subqueries(SqlCursor expressions, std::vector<SqlScan>& scans) {
  scans_ = &scans;
  walk_subqueries(expressions);
}

void ScanFinder::add_tables(SqlCursor tables, std::vector<SqlScan>& scans) {
  scans_ = &scans;
  Select select;
  read_from(tables, select);
  walk_relations(select);
}

std::string ScanFinder::filter_of(SqlCursor condition) {
  Select select;
  select.relations.emplace_back();
  add_clause(condition, {}, select, 0, kAllRelations);
  for (std::size_t i = select.clauses[0].first_node; i < conditions_.nodes.size(); ++i) {
    conditions_.nodes[i].column.relation = 0;  // Whatever the table is called, there is no other.
  }
  return std::string(filter_for(select));
}

void ScanFinder::take_definitions(SqlCursor& tokens, std::vector<SqlScan>& scans) {
  if (!tokens.accept("with"_sql)) {
    return;
  }
  const bool is_recursive = tokens.accept("recursive"_sql);
  do {
    SqlCursor before = tokens.take_until("as"_sql);
    tokens.take();
    tokens.accept("materialized"_sql);
    if (tokens.peek().is("("_sql)) {
      const SqlWord name = before.take().name();
      if (is_recursive) {
        definitions_.push_back({name, {}, {}});  // Where it reads itself, it scans no table.
      }
      definitions_.push_back({name, tokens.take_brackets(), before.take_brackets()});
    } else {
      named_expressions_.push_back({tokens.take().name(), before});
      add_subqueries(before, scans);
    }
  } while (tokens.accept(","_sql));
}

// `names` are the names by which `outer` knows the query's columns, if not by their own.
void ScanFinder::walk_query(SqlCursor query, const Select* outer, SqlCursor names) {
  if (!spend(depth_ < kDeepestQuery ? query.size() + definitions_.size() : kMostScanSteps + 1)) {
    return;
  }
  ++depth_;
  const std::size_t definitions_before = definitions_.size();
  const std::size_t expressions_before = named_expressions_.size();
  take_definitions(query, *scans_);
  while (!query.empty()) {
    SqlCursor operand = take_set_operand(query);
    if (operand.peek().is("("_sql)) {
      const SqlCursor inside = operand.take_brackets();
      operand.take_until("limit"_sql);
      walk_query(inside, operand.empty() ? outer : nullptr, names);
    } else {
      walk_select(operand, outer, names);
    }
  }
  definitions_.resize(definitions_before);
  named_expressions_.resize(expressions_before);
  --depth_;
}

// The first SELECT of a union sets `names`, for it names the columns of the others too.
void ScanFinder::walk_select(SqlCursor tokens, const Select* outer, SqlCursor& names) {
  Select select;
  select.outer = outer;
  absl::InlinedVector<SqlCursor, 6> expressions;
  if (tokens.accept("table"_sql)) {
    read_from(take_clause(tokens), select);
  }
  while (!tokens.empty()) {
    const SqlToken& keyword = tokens.take();
    SqlCursor clause = take_clause(tokens);
    if (keyword.is("from"_sql)) {
      read_from(clause, select);
      continue;
    }
    expressions.emplace_back(clause.begin(), clause.end());
    if (keyword.is("select"_sql)) {
      clause.accept("distinct"_sql, "all"_sql);
      select.list = clause;
      names = names.empty() ? clause : names;
      select.has_window =
          outer != nullptr && SqlCursor(clause).take_until("over"_sql).size() < clause.size();
    } else if (keyword.is("where"_sql, "prewhere"_sql)) {
      add_clause(clause, {}, select, 0, kAllRelations);
    } else if (keyword.is("limit"_sql, "offset"_sql, "fetch"_sql)) {
      select.outer = nullptr;  // Removing rows before a limit would change the result.
    }
  }
  select.names = names;
  walk_relations(select);
  for (const SqlCursor& expression : expressions) {
    walk_subqueries(expression);
  }
}

void ScanFinder::walk_relations(Select& select) {
  for (; select.current < select.relations.size() && spend(1 + definitions_.size());
       ++select.current) {
    const Relation& relation = select.relations[select.current];
    if (relation.table.table.empty()) {
      walk_query(relation.query, &select, relation.columns);
      continue;
    }
    const SqlWord name = definitions_.empty() ? 0 : sql_word(relation.table.table);
    const auto found = std::find_if(
        definitions_.rbegin(), definitions_.rend(),
        [&](const auto& each) { return each.name == name && relation.table.database.empty(); });
    if (found == definitions_.rend()) {
      spend(kStepsOfScan);
      scans_->push_back({relation.table, filter_for(select)});
      continue;
    }
    // Within a CTE, its own name and those of later CTEs mean tables.
    const Definition definition = *found;
    const std::vector<Definition> all = definitions_;
    definitions_.erase(found.base() - 1, definitions_.end());
    walk_query(definition.query, &select,
               relation.columns.empty() ? definition.columns : relation.columns);
    definitions_ = all;
  }
}

void ScanFinder::walk_subqueries(SqlCursor expressions) {
  while (!expressions.empty()) {
    if (expressions.begin()->is("("_sql) && expressions.peek(1).is("select"_sql, "with"_sql)) {
      walk_query(expressions.take_brackets(), nullptr, {});
    } else {
      expressions = {expressions.begin() + 1, expressions.end()};
    }
  }
}

void ScanFinder::read_from(SqlCursor tokens, Select& select) {
  const std::size_t leftmost = select.relations.size();
  std::size_t right = leftmost;  // The first relation on the right of the last join.
  SqlWord side = 0;              // LEFT, RIGHT or FULL, if the last join is an outer one.
  SqlWord next_side = 0;
  bool lists_arrays = false;  // After ARRAY JOIN or LATERAL VIEW, a comma starts no table.
  take_relation(tokens, select);
  while (!tokens.empty() && spend(1)) {
    const SqlToken& token = tokens.take();
    if (token.is("left"_sql, "right"_sql, "full"_sql)) {
      next_side = token.word;
    } else if ((token.is("array"_sql) && tokens.accept("join"_sql)) || token.is("lateral"_sql)) {
      lists_arrays = true;
      next_side = 0;
    } else if (token.is("join"_sql) || (token.is(","_sql) && !lists_arrays)) {
      side = std::exchange(next_side, 0);
      select.has_outer_join = select.has_outer_join || side != 0;
      lists_arrays = false;
      right = select.relations.size();
      tokens.accept("["_sql);  // A hint, as in JOIN [broadcast].
      take_relation(tokens, select);
    } else if (token.is("on"_sql, "using"_sql)) {
      const SqlToken* first = tokens.begin();
      while (!tokens.empty() && !starts_join(tokens)) {
        tokens.take();
      }
      SqlCursor clause(first, tokens.begin());
      const SqlCursor shared = clause.is_bracketed() ? SqlCursor(clause).take_brackets() : clause;
      // An outer join keeps every row of its outer side, whatever the condition says.
      const std::size_t begin = side == "left"_sql ? right : leftmost;
      const std::size_t end = side == 0             ? kAllRelations
                              : side == "left"_sql  ? select.relations.size()
                              : side == "right"_sql ? right
                                                    : begin;
      add_clause(token.is("on"_sql) ? clause : SqlCursor(),
                 token.is("on"_sql) ? SqlCursor() : shared, select, begin, end);
      walk_subqueries(clause);
    }
  }
}

void ScanFinder::take_relation(SqlCursor& tokens, Select& select) {
  Relation relation;
  tokens.accept("lateral"_sql);
  if (tokens.peek().is("("_sql)) {
    relation.query = tokens.take_brackets();
    if (!holds_query(relation.query)) {
      read_from(relation.query, select);
      return;
    }
  } else {
    relation.table = take_table_name(tokens);
    relation.alias = sql_word(relation.table.table);
    if (tokens.peek().is("("_sql)) {  // A table function, such as UNNEST.
      relation.table = {};
      SqlCursor arguments = tokens.take_brackets();
      if (arguments.at_query()) {
        relation.query = arguments;
      } else {
        walk_subqueries(arguments);
      }
    }
  }
  if (tokens.accept("for"_sql)) {  // FOR VERSION AS OF 1, or FOR TIMESTAMP AS OF TIMESTAMP '...'.
    tokens.take_until("of"_sql);
    tokens.take();
    tokens.accept("timestamp"_sql, "date"_sql);
    tokens.take();
  }
  if (tokens.accept("partition"_sql, "partitions"_sql)) {
    tokens.take();
  }
  if (tokens.accept("as"_sql) || (tokens.peek().is_name() && !starts_join(tokens) &&
                                  !tokens.peek().is("on"_sql, "using"_sql, "final"_sql,
                                                    "sample"_sql, "tablesample"_sql, "with"_sql))) {
    relation.alias = tokens.take().name();
    if (tokens.peek().is("("_sql)) {
      relation.columns = tokens.take_brackets();
    }
  }
  select.relations.push_back(relation);
}

// `shared_columns` are those of a USING, which are equal in the last relation and the others.
void ScanFinder::add_clause(SqlCursor condition, SqlCursor shared_columns, Select& select,
                            std::size_t first_relation, std::size_t end_relation) {
  const std::size_t first_node = conditions_.nodes.size();
  const std::size_t first_equality = conditions_.equalities.size();
  if (!condition.empty() && spend(condition.size() * named_expressions_.size())) {
    conditions_.add(condition, {now_, named_expressions_});
  }
  while (!shared_columns.empty() && spend(select.relations.size())) {
    const SqlToken* name = &shared_columns.take_item().peek();
    for (std::size_t i = 0; i + 1 < select.relations.size(); ++i) {
      conditions_.equalities.push_back(
          {{select.relations[i].alias, name}, {select.relations.back().alias, name}});
    }
  }
  select.clauses.push_back({first_node, conditions_.nodes.size(), first_equality,
                            conditions_.equalities.size(), first_relation, end_relation});
}

}  // namespace lakesim
