// Finds the tables that a query scans, and the conditions that reach each of them.
//
// It follows aliases, common table expressions (CTEs), sub-queries, set operations and joins. As an
// engine's planner does, it pushes an outer query's conditions down into the queries that it reads
// from, and carries them across the keys of a join.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "workloads/logs/sql/sql_conditions.h"

namespace lakesim {

struct SqlScan {
  SqlName table;
  RowFilter filter;  // Valid until its ScanFinder is reset.
};

class ScanFinder {
 public:
  // Forgets the last statement. `now` is the time from which the next one's dates are counted.
  void reset(std::optional<LocalTime> now);

  // Passes a WITH clause, if one comes next, and remembers the names that it defines. A CTE is
  // scanned where it is used; only the sub-queries of named expressions are appended here.
  void take_definitions(SqlCursor& tokens, std::vector<SqlScan>& scans);

  // Appends the scans of a query, in the order of its FROM clauses.
  void add_query(SqlCursor query, std::vector<SqlScan>& scans);

  // Appends the scans of the sub-queries within expressions.
  void add_subqueries(SqlCursor expressions, std::vector<SqlScan>& scans);

  // Appends the scans of a list of tables and joins, such as follows FROM.
  void add_tables(SqlCursor tables, std::vector<SqlScan>& scans);

  // The RowFilter of a condition on one table, such as a DELETE has.
  std::string filter_of(SqlCursor condition);

  // Whether the statement was too deep or too long to follow, so that scans may be missing.
  bool gave_up() const { return steps_left_ < 0; }

 private:
  struct Definition {  // A CTE.
    SqlWord name;
    SqlCursor query;
    SqlCursor columns;
  };

  struct Relation {  // An item of a FROM clause.
    SqlWord alias = 0;
    SqlName table;      // Empty unless it has a name,
    SqlCursor query;    // or is a sub-query.
    SqlCursor columns;  // The names that it gives to the columns, if any.
  };

  // A WHERE or ON clause, and the relations of its SELECT whose rows it can remove.
  struct Clause {
    std::size_t first_node, end_node;
    std::size_t first_equality, end_equality;
    std::size_t first_relation, end_relation;
  };

  // One SELECT. `outer` is the SELECT that reads from it, if that one's conditions reach it.
  struct Select {
    const Select* outer = nullptr;
    SqlCursor list;   // What it selects.
    SqlCursor names;  // The list by which `outer` knows those columns.
    absl::InlinedVector<Relation, 4> relations;
    absl::InlinedVector<Clause, 4> clauses;
    bool has_outer_join = false;
    bool has_window = false;
    std::size_t current = 0;  // The relation whose scans are being found.
  };

  // A column that a condition applies to. It is `computed` if the condition is on an expression.
  struct Reached {
    SqlColumn column;
    bool is_computed = false;
  };
  using ReachedColumns = absl::InlinedVector<Reached, 4>;

  bool spend(std::size_t steps);
  void walk_query(SqlCursor query, const Select* outer, SqlCursor names);
  void walk_select(SqlCursor tokens, const Select* outer, SqlCursor& names);
  void walk_relations(Select& select);
  void walk_subqueries(SqlCursor expressions);
  void read_from(SqlCursor tokens, Select& select);
  void take_relation(SqlCursor& tokens, Select& select);
  void add_clause(SqlCursor condition, SqlCursor shared_columns, Select& select,
                  std::size_t first_relation, std::size_t end_relation);

  // In sql_pushdown.cpp:
  RowFilter filter_for(const Select& innermost);
  void append_test(const SqlConditions::Node& node, const Select& from, const Select& innermost,
                   std::string& filter);
  ReachedColumns reach(const SqlColumn& column, const Select& from, const Select& to);
  void keep_own_columns(const Select& select, ReachedColumns& columns);

  std::optional<LocalTime> now_;
  std::vector<Definition> definitions_;
  std::vector<NamedExpression> named_expressions_;
  SqlConditions conditions_;
  std::deque<std::string> filters_;  // They keep their memory from one statement to the next.
  std::size_t filters_used_ = 0;
  std::vector<SqlScan>* scans_ = nullptr;
  std::int64_t steps_left_ = 0;
  int depth_ = 0;
};

}  // namespace lakesim
