#include "workloads/logs/sql/sql_changes.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <utility>

#include "workloads/logs/sql/partition_values.h"

namespace lakesim {
namespace {

// Passes the name of the table that a statement changes, with the words that may surround it.
SqlChange take_changed_table(SqlCursor& tokens, Action action) {
  SqlChange change{.action = action};
  tokens.accept("table"_sql);
  change.if_absent = take_if_not_exists(tokens);
  change.table = take_table_name(tokens);
  if (tokens.peek().is("on"_sql) && tokens.peek(1).is("cluster"_sql)) {
    tokens = {std::min(tokens.begin() + 3, tokens.end()), tokens.end()};
  }
  return change;
}

// Passes the tokens before a query, which may be in brackets.
void pass_to_query(SqlCursor& tokens) {
  const auto at_query = [&] {
    const bool is_option = tokens.peek(1).is("("_sql, "label"_sql);  // WITH (format = 'ORC')
    return (tokens.at_query() && !(tokens.peek().is("with"_sql) && is_option)) ||
           (tokens.peek().is("("_sql) && tokens.peek(1).is("select"_sql, "with"_sql, "("_sql));
  };
  while (!tokens.empty() && !at_query()) {
    // Rows follow, which are not SQL in every format.
    tokens = tokens.take().is("values"_sql, "format"_sql) ? SqlCursor() : tokens;
  }
}

bool read_insert(SqlCursor tokens, const ChangeContext& context) {
  const bool overwrites = tokens.accept("overwrite"_sql);
  tokens.accept("into"_sql);
  tokens.accept("table"_sql);
  const bool writes_elsewhere =
      tokens.peek().is("function"_sql, "directory"_sql, "local"_sql, "files"_sql) &&
      !tokens.peek(1).is("."_sql, "select"_sql, "values"_sql);
  if (!writes_elsewhere) {
    SqlChange change =
        take_changed_table(tokens, overwrites ? Action::replace_files : Action::append_file);
    if (tokens.accept("partition"_sql) && !take_partition(tokens, false, context, change)) {
      change.partition.clear();  // The rows decide where they go.
    }
    context.changes.push_back(std::move(change));
  }
  pass_to_query(tokens);
  context.finder.add_query(tokens, context.scans);
  return true;
}

// DELETE, UPDATE, MERGE, TRUNCATE and OPTIMIZE all replace files.
bool read_rewrite(SqlWord verb, SqlCursor tokens, const ChangeContext& context) {
  tokens.accept("from"_sql, "into"_sql);
  SqlChange change = take_changed_table(tokens, Action::replace_files);
  change.deletes_rows = verb == "delete"_sql;
  context.finder.add_subqueries(verb == "merge"_sql ? SqlCursor() : tokens, context.scans);
  tokens.take_until("partition"_sql, "where"_sql, "using"_sql);
  if (tokens.accept("partition"_sql)) {
    if (!take_partition(tokens, true, context, change)) {
      return false;
    }
  } else if (tokens.accept("using"_sql)) {
    context.finder.add_tables(tokens.take_until("on"_sql, "where"_sql), context.scans);
  } else if (tokens.accept("where"_sql) || verb != "optimize"_sql) {
    change.filter = context.finder.filter_of(tokens.take_until("settings"_sql));
  }
  context.changes.push_back(std::move(change));
  return true;
}

bool read_alter(SqlCursor tokens, const ChangeContext& context) {
  if (!tokens.peek().is("table"_sql)) {
    return true;  // It alters a view, a database or a user.
  }
  const SqlName table = take_changed_table(tokens, Action::alter_schema).table;
  bool is_understood = !tokens.empty();
  while (is_understood && !tokens.empty()) {
    // Commas also separate the columns, settings or partitions of a single command.
    const SqlToken* first = tokens.begin();
    SqlCursor last = tokens.take_item();
    while (!tokens.empty() && (tokens.peek(1).is("="_sql) || tokens.peek().is("partition"_sql) ||
                               tokens.peek(1).is(","_sql) || tokens.size() == 1)) {
      last = tokens.take_item();
    }
    SqlCursor command(first, last.end());
    is_understood =
        read_alteration(table, command.is_bracketed() ? command.take_brackets() : command, context);
  }
  return is_understood;
}

// The names in `ARRAY['dt', 'region']` or `(dt string, region string)`, as `dt/region`. Empty if an
// item is an expression, such as `day(ts)`.
std::string column_list(SqlCursor items) {
  std::string columns;
  while (!items.empty()) {
    const SqlCursor item = items.take_item();
    if (item.peek(1).is("("_sql) || item.peek().text.find('(') != std::string_view::npos) {
      return "";
    }
    columns.append(columns.empty() ? "" : "/").append(item.peek().text);
  }
  return absl::AsciiStrToLower(columns);
}

// The partition columns that a CREATE TABLE declares, in Hive's way or in Trino's.
std::string declared_partition_columns(SqlCursor tokens) {
  tokens.take_until("partitioned"_sql, "with"_sql, "as"_sql);
  if (tokens.accept("partitioned"_sql) && tokens.accept("by"_sql)) {
    return column_list(tokens.take_brackets());
  }
  SqlCursor properties = tokens.accept("with"_sql) ? tokens.take_brackets() : SqlCursor();
  properties.take_until("partitioned_by"_sql, "partitioning"_sql);
  properties.take_until("["_sql);
  return column_list(properties.take_brackets());
}

bool read_create(SqlWord verb, SqlCursor tokens, const ChangeContext& context) {
  const bool replaces =
      verb == "replace"_sql || (tokens.accept("or"_sql) && tokens.accept("replace"_sql));
  const bool is_temporary = tokens.accept("temporary"_sql);
  tokens.accept("external"_sql, "transactional"_sql);
  if (!tokens.peek().is("table"_sql)) {
    return verb == "create"_sql;  // It creates a view, a database or a user.
  }
  SqlChange change = take_changed_table(tokens, Action::create_table);
  change.partition_columns = declared_partition_columns(tokens);
  if (!is_temporary) {
    if (replaces) {
      context.changes.push_back({change.table, Action::drop_table});
    }
    context.changes.push_back(std::move(change));
  }
  tokens.take_until("as"_sql);
  pass_to_query(tokens);
  context.finder.add_query(tokens, context.scans);
  return true;
}

bool read_drop(SqlCursor tokens, const ChangeContext& context) {
  if (!tokens.peek().is("table"_sql)) {
    // Dropping a database with its tables is a write, but the statement does not say to which.
    return !tokens.peek().is("database"_sql, "schema"_sql) || !tokens.end()[-1].is("cascade"_sql);
  }
  do {
    context.changes.push_back(take_changed_table(tokens, Action::drop_table));
  } while (tokens.accept(","_sql));
  return true;
}

// `RENAME TABLE a TO b, c TO d` or `EXCHANGE TABLES a AND b`.
bool read_rename(SqlCursor tokens, const ChangeContext& context) {
  if (!tokens.accept("table"_sql, "tables"_sql)) {
    return false;
  }
  do {
    context.changes.push_back(take_changed_table(tokens, Action::alter_schema));
    if (tokens.take().is("and"_sql)) {
      context.changes.push_back(take_changed_table(tokens, Action::alter_schema));
    }
    tokens.take_item();
  } while (!tokens.empty());
  return true;
}

// The procedures of Trino's Hive connector.
bool read_call(SqlCursor tokens, const ChangeContext& context) {
  const SqlName procedure = take_table_name(tokens);
  const SqlToken name{.word = sql_word(procedure.table)};
  if (!name.is("register_partition"_sql, "create_empty_partition"_sql,
               "unregister_partition"_sql)) {
    return name.is("flush_metadata_cache"_sql, "flush_filesystem_cache"_sql, "drop_stats"_sql,
                   "drop_extended_stats"_sql, "kill_query"_sql);
  }
  constexpr std::array kParameters{"schema_name"_sql, "table_name"_sql, "partition_columns"_sql,
                                   "partition_values"_sql};
  std::array<SqlCursor, kParameters.size()> arguments;
  SqlCursor list = tokens.take_brackets();
  for (std::size_t position = 0; !list.empty(); ++position) {
    SqlCursor argument = list.take_item();
    std::size_t slot = position;
    if (argument.peek(1).is("=>"_sql)) {
      slot = std::ranges::find(kParameters, argument.take().name()) - kParameters.begin();
      argument.take();
    }
    if (slot < arguments.size()) {
      arguments[slot] = argument.accept("array"_sql) ? argument.take_brackets() : argument;
    }
  }
  auto [schema, table, columns, values] = arguments;
  SqlChange change{
      {procedure.catalog, schema.peek().text, table.peek().text},
      name.is("unregister_partition"_sql) ? Action::drop_partition : Action::add_partition};
  while (!columns.empty()) {
    const auto value = constant_text(values.take_item(), context.environment);
    if (!value) {
      return false;
    }
    append_partition_value(change.partition, columns.take_item().peek().text, *value);
  }
  context.changes.push_back(change);
  return !change.partition.empty() && schema.peek().kind == SqlToken::Kind::string &&
         table.peek().kind == SqlToken::Kind::string;
}

// Hive's LOAD DATA INPATH '...' [OVERWRITE] INTO TABLE t.
bool read_load(SqlCursor tokens, const ChangeContext& context) {
  const bool loads_data = tokens.accept("data"_sql);
  tokens.take_until("overwrite"_sql, "into"_sql);
  return loads_data && read_insert(tokens, context);
}

bool read_refresh(SqlCursor tokens, const ChangeContext& context) {
  tokens.accept("external"_sql);
  if (!tokens.peek().is("table"_sql)) {
    return false;  // That of a catalog or a materialised view does not name its tables.
  }
  context.changes.push_back(take_changed_table(tokens, Action::refresh_table));
  return true;
}

bool read_statement_after(SqlWord verb, SqlCursor tokens, const ChangeContext& context) {
  switch (verb) {
    case "insert"_sql:
      return read_insert(tokens, context);
    case "delete"_sql:
    case "update"_sql:
    case "merge"_sql:
    case "truncate"_sql:
    case "optimize"_sql:
      return read_rewrite(verb, tokens, context);
    case "alter"_sql:
      return read_alter(tokens, context);
    case "create"_sql:
    case "replace"_sql:
      return read_create(verb, tokens, context);
    case "drop"_sql:
      return read_drop(tokens, context);
    case "rename"_sql:
    case "exchange"_sql:
      return read_rename(tokens, context);
    case "call"_sql:
      return read_call(tokens, context);
    case "refresh"_sql:
      return read_refresh(tokens, context);
    case "load"_sql:
      return read_load(tokens, context);
    case "unload"_sql:  // Athena writes a query's rows to a folder.
      context.finder.add_subqueries(tokens, context.scans);
      return true;
    case "vacuum"_sql:
      context.changes.push_back(take_changed_table(tokens, Action::expire_snapshots));
      return true;
    default:
      return false;
  }
}

}  // namespace

bool read_changes(SqlWord verb, SqlCursor tokens, const ChangeContext& context) {
  return read_statement_after(verb, tokens, context) &&
         std::ranges::none_of(context.changes,
                              [](const SqlChange& change) { return change.table.table.empty(); });
}

bool take_if_not_exists(SqlCursor& tokens) {
  if (!tokens.accept("if"_sql)) {
    return false;
  }
  const bool has_not = tokens.accept("not"_sql);
  tokens.accept("exists"_sql);
  return has_not;
}

}  // namespace lakesim
