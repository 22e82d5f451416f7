// The part of ScanFinder that decides which conditions reach a table, and on which of its columns.
#include <absl/strings/ascii.h>

#include <algorithm>

#include "workloads/logs/sql/sql_scans.h"

namespace lakesim {
namespace {

// An item of a select list: an expression, and the name of the column that it makes.
struct SelectedItem {
  SqlCursor expression;
  SqlWord name = 0;
  bool is_star = false;
};

SelectedItem selected_item(SqlCursor item) {
  if (item.empty()) {
    return {};
  }
  if (const auto column = as_column(item)) {
    return {item, column->token->name()};
  }
  const SqlToken& last = item.end()[-1];
  if (item.peek().is("*"_sql) || last.is("*"_sql)) {
    return {item, 0, true};
  }
  if (!last.is_name() || item.size() < 2) {
    return {item};
  }
  return {{item.begin(), item.end() - (item.end()[-2].is("as"_sql) ? 2 : 1)}, last.name()};
}

// The item of `list` that makes the column which `names` calls `name`; failing that, a star.
SelectedItem item_called(SqlWord name, SqlCursor names, SqlCursor list) {
  SelectedItem star;
  while (!names.empty() && !list.empty()) {
    const SelectedItem named = selected_item(names.take_item());
    const SelectedItem item = selected_item(list.take_item());
    if (named.name == name) {
      return item;
    }
    star = item.is_star && !star.is_star ? item : star;
    // Of `a.*, b.*`, either may hold the column, as a bare star may.
    star.expression = item.is_star && item.expression.begin() != star.expression.begin()
                          ? SqlCursor()
                          : star.expression;
  }
  return star;
}

}  // namespace

// The RowFilter of the current relation of `innermost`.
RowFilter ScanFinder::filter_for(const Select& innermost) {
  if (filters_used_ == filters_.size()) {
    filters_.emplace_back();
  }
  std::string& filter = filters_[filters_used_++];
  filter.clear();
  for (const Select* select = &innermost; select != nullptr; select = select->outer) {
    for (const Clause& clause : select->clauses) {
      if (!spend(1 + clause.end_node - clause.first_node)) {
        return kUnknownFilter;
      }
      if (select->current < clause.first_relation || select->current >= clause.end_relation) {
        continue;
      }
      const std::size_t size_before = filter.size();
      for (std::size_t i = clause.first_node; i < clause.end_node; ++i) {
        const SqlConditions::Node& node = conditions_.nodes[i];
        if (node.column.token == nullptr) {
          filter += static_cast<char>(node.op);
        } else {
          append_test(node, *select, innermost, filter);
        }
      }
      if (filter.size() == size_before + 1) {
        filter.pop_back();  // The clause is only `always`.
      }
    }
  }
  return gave_up() ? kUnknownFilter : filter;
}

void ScanFinder::append_test(const SqlConditions::Node& node, const Select& from,
                             const Select& innermost, std::string& filter) {
  // After an outer join, IS NULL finds the rows that had no partner, whatever the table holds.
  const bool finds_unmatched = node.op == FilterOp::is_null && from.has_outer_join;
  const auto append = [&](const SqlColumn& column, bool is_computed) {
    const std::string_view values = is_computed ? "" : conditions_.values(node);
    const std::string_view name = column.token->text;
    if (!fits_in_filter(name) || !spend(values.size() / 8)) {
      filter += static_cast<char>(FilterOp::always);
      return;
    }
    const std::size_t before = filter.size();
    filter.append(1 + name.size() + values.size() + 1, static_cast<char>(FilterOp::end));
    filter[before] = static_cast<char>(is_computed ? FilterOp::computed : node.op);
    char* const after_name =
        std::ranges::transform(name, &filter[before + 1], absl::ascii_tolower).out;
    values.copy(after_name, values.size());
  };

  // Most conditions are on a bare column of their own SELECT, in a statement with no join.
  if (&from == &innermost && node.column.relation == 0 && conditions_.equalities.empty() &&
      !finds_unmatched) {
    append(node.column, false);
    return;
  }
  const ReachedColumns columns =
      finds_unmatched ? ReachedColumns() : reach(node.column, from, innermost);
  if (columns.size() != 1) {
    filter += static_cast<char>(columns.empty() ? FilterOp::always : FilterOp::all_of);
  }
  for (const auto& [column, is_computed] : columns) {
    append(column, is_computed);
  }
  if (columns.size() > 1) {
    filter += static_cast<char>(FilterOp::end);
  }
}

// The columns of the current relation of `to` that stand for a column of `from`, which is `to` or
// a SELECT around it.
ScanFinder::ReachedColumns ScanFinder::reach(const SqlColumn& column, const Select& from,
                                             const Select& to) {
  ReachedColumns columns;
  if (&from == &to) {
    columns.push_back({column});
  } else {
    for (Reached outside : reach(column, from, *to.outer)) {
      // Only some conditions may pass below a window function, so none is taken to be known.
      outside.is_computed = outside.is_computed || to.has_window;
      if (!spend(to.list.size())) {
        break;
      }
      SelectedItem item = item_called(outside.column.token->name(), to.names, to.list);
      if (item.is_star) {
        const bool is_qualified = item.expression.peek(1).is("."_sql);
        columns.push_back({{is_qualified ? item.expression.peek().name() : 0, outside.column.token},
                           outside.is_computed});
      } else if (const auto plain = as_column(item.expression)) {
        columns.push_back({*plain, outside.is_computed});
      } else if (const auto operand = take_next_column(item.expression)) {
        columns.push_back({*operand, true});
      }
    }
  }
  keep_own_columns(to, columns);
  return columns;
}

// Adds the columns that joins make equal to these, and keeps those of the current relation. An
// unqualified name is kept for every relation: a valid query has only one with such a column.
void ScanFinder::keep_own_columns(const Select& select, ReachedColumns& columns) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto add_if_equal = [&](const SqlColumn& one, const SqlColumn& other) {
      const auto is_other = [&](const Reached& known) {
        return known.column.relation == other.relation && known.column.may_be(other);
      };
      if (columns[i].column.may_be(one) && std::ranges::none_of(columns, is_other)) {
        columns.push_back({other, columns[i].is_computed});
      }
    };
    for (const Clause& clause : select.clauses) {
      const bool applies =
          select.current >= clause.first_relation && select.current < clause.end_relation;
      if (!spend(1 + (clause.end_equality - clause.first_equality) * columns.size())) {
        return;
      }
      for (std::size_t e = clause.first_equality; applies && e < clause.end_equality; ++e) {
        const auto& [left, right] = conditions_.equalities[e];
        add_if_equal(left, right);
        add_if_equal(right, left);
      }
    }
  }
  const SqlWord alias = select.relations[select.current].alias;
  const auto is_foreign = [&](const Reached& each) {
    return each.column.relation != 0 && each.column.relation != alias;
  };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_foreign), columns.end());
}

}  // namespace lakesim
