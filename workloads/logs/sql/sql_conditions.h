// Parses the conditions of WHERE and ON clauses, as far as they compare columns with constants.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/sql/constants/sql_constant.h"
#include "workloads/logs/sql/row_filter.h"
#include "workloads/logs/sql/sql_tokens.h"

namespace lakesim {

// `dt` or `orders.dt`.
struct SqlColumn {
  SqlWord relation = 0;  // 0 if the name is not qualified.
  const SqlToken* token = nullptr;

  // Whether the two may be spellings of one column.
  bool may_be(const SqlColumn& other) const {
    return token->name() == other.token->name() &&
           (relation == other.relation || relation == 0 || other.relation == 0);
  }
};

// The column that the tokens name, if they are nothing more.
std::optional<SqlColumn> as_column(SqlCursor tokens);

// Passes the tokens up to and including the next that could name a column, and returns it.
std::optional<SqlColumn> take_next_column(SqlCursor& tokens);

// The conditions of one statement. They are laid out as in a RowFilter, with every NOT pushed down
// into the tests, but their columns are not yet assigned to tables.
class SqlConditions {
 public:
  struct Node {
    FilterOp op;
    SqlColumn column;  // Of a test.
    std::uint32_t values_begin = 0;
    std::uint32_t values_end = 0;
  };

  // Two columns that are equal in every row that passes, as a join's keys are.
  struct Equality {
    SqlColumn left;
    SqlColumn right;
  };

  std::vector<Node> nodes;
  std::vector<Equality> equalities;

  void clear();

  // Appends the nodes and equalities of one clause.
  void add(SqlCursor clause, const SqlEnvironment& environment);

  // The node's values, each after kBeforeValue.
  std::string_view values(const Node& node) const {
    return std::string_view(values_).substr(node.values_begin, node.values_end - node.values_begin);
  }

 private:
  // Where a condition stands within its clause.
  struct Position {
    bool is_negated = false;
    bool is_required = true;  // No OR lies above it.
  };

  // One side of a comparison that is a column, or a column cast to a date.
  struct Operand {
    SqlColumn column;
    bool is_cast_to_date = false;
  };

  std::optional<Operand> as_operand(SqlCursor tokens) const;
  void add_joined(SqlCursor tokens, SqlWord connective, Position position);
  void add_predicate(SqlCursor tokens, Position position);
  bool add_comparison(SqlCursor left, SqlWord symbol, SqlCursor right, Position position);
  bool add_keyword_test(const Operand& operand, SqlCursor rest, bool is_negated);
  bool add_list(const Operand& operand, SqlCursor items, bool is_negated);
  bool add_test(const Operand& operand, FilterOp op, SqlCursor constant);
  void add_day_test(const SqlColumn& column, FilterOp op, LocalDay day);
  void add_node(FilterOp op, const SqlColumn& column = {},
                std::optional<std::string_view> value = {});

  const SqlEnvironment* environment_ = nullptr;
  std::string constant_;  // The last value that had to be worked out.
  std::string values_;
};

}  // namespace lakesim
