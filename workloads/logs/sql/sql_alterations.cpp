// The commands of ALTER TABLE, and the ways in which statements name partitions.
#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "workloads/logs/sql/partition_values.h"
#include "workloads/logs/sql/sql_changes.h"

namespace lakesim {
namespace {

// ClickHouse names a partition by its key's values. The id that its log has for several numbers or
// dates joins them with hyphens.
bool read_partition_values(SqlCursor items, const ChangeContext& context, SqlChange& change) {
  const bool has_several = SqlCursor(items).take_item().size() < items.size();
  while (!items.empty()) {
    const SqlCursor item = items.take_item();
    // StarRocks and Doris give their own partitions names, such as p20240301.
    auto value =
        as_column(item) ? std::string(item.peek().text) : constant_text(item, context.environment);
    if (!value) {
      return false;
    }
    if (has_several && parse_local_time(*value)) {
      std::erase(*value, '-');
    }
    change.partition.append(change.partition.empty() ? "" : "-").append(*value);
  }
  return true;
}

// Hive's `dt = '2024-03-01', region = 'eu'`. A column may lack its value, or have a range.
bool read_partition_columns(SqlCursor items, bool may_be_partial, const ChangeContext& context,
                            SqlChange& change) {
  std::string filter;
  bool is_one_partition = true;
  while (!items.empty()) {
    SqlCursor item = items.take_item();
    filter += item.size() > 1 ? context.finder.filter_of(item) : "";
    const std::string column = absl::AsciiStrToLower(std::string(item.take().text));
    change.partition_columns.append(change.partition_columns.empty() ? "" : "/").append(column);
    const auto value =
        item.accept("="_sql) ? constant_text(item, context.environment) : std::nullopt;
    is_one_partition = is_one_partition && value;
    append_partition_value(change.partition, column, value.value_or(""));
  }
  if (may_be_partial || !is_one_partition) {
    change.partition.clear();
    change.filter = filter.empty() ? std::nullopt : std::optional(filter);
  }
  return may_be_partial || is_one_partition;
}

class AlterationReader {
 public:
  AlterationReader(const SqlName& table, SqlCursor command, const ChangeContext& context)
      : table_(table), tokens_(command), context_(context) {}

  bool read() {
    const SqlWord verb = tokens_.take().word;
    if_absent_ = take_if_not_exists(tokens_);
    if (tokens_.peek().is("index"_sql, "projection"_sql, "constraint"_sql, "statistics"_sql,
                          "statistic"_sql, "detached"_sql, "comment"_sql, "setting"_sql, "ttl"_sql,
                          "order"_sql, "sample"_sql, "tag"_sql, "branch"_sql) &&
        !tokens_.peek(1).is("="_sql) && verb != "change"_sql) {
      return true;  // None of these changes the rows, files or columns that a query sees.
    }
    switch (verb) {
      case "drop"_sql:
      case "detach"_sql:
        return on_partitions_or_columns(Action::drop_partition, Action::replace_files);
      case "add"_sql:
      case "attach"_sql:
        return on_partitions_or_columns(Action::add_partition, Action::append_file);
      case "replace"_sql:
        return on_partitions_or_columns(Action::replace_files, Action::replace_files);
      case "rename"_sql:
        return add(Action::alter_schema);
      case "alter"_sql:
      case "change"_sql:
      case "modify"_sql:
        return only_comments() || add(Action::alter_schema);
      case "move"_sql:
        return read_move();
      case "update"_sql:
      case "delete"_sql:
      case "clear"_sql:
      case "materialize"_sql:
        return read_mutation();
      case "execute"_sql:
        return read_procedure();
      case "partition"_sql:
        return read_on_one_partition();
      default:
        return read_storage_command(verb, {table_});
    }
  }

 private:
  bool add(Action action, SqlChange change = {}) {
    change.table = table_;
    change.action = action;
    context_.changes.push_back(std::move(change));
    return true;
  }

  // `on_part` is the action if the command names one of ClickHouse's data parts.
  bool on_partitions_or_columns(Action action, Action on_part) {
    if (tokens_.accept("part"_sql)) {
      return add(on_part);
    }
    if (!tokens_.peek().is("partition"_sql) || tokens_.peek(1).is("field"_sql)) {
      return add(Action::alter_schema);
    }
    while (tokens_.accept("partition"_sql)) {
      SqlChange change{.if_absent = take_if_not_exists(tokens_) || if_absent_};
      if (!take_partition(tokens_, action == Action::drop_partition, context_, change)) {
        return false;
      }
      add(action, std::move(change));
      tokens_.take_until("partition"_sql);
    }
    return true;
  }

  // ALTER COLUMN c COMMENT '...', or MODIFY COLUMN c COMMENT '...'.
  bool only_comments() {
    tokens_.accept("column"_sql);
    take_if_not_exists(tokens_);
    return tokens_.size() == 3 && tokens_.peek(1).is("comment"_sql);
  }

  // MOVE PARTITION p TO TABLE other. A move to another disk or volume changes nothing.
  bool read_move() {
    SqlChange change;
    const bool is_known =
        tokens_.accept("partition"_sql) && take_partition(tokens_, false, context_, change);
    tokens_.take_until("table"_sql);
    if (!tokens_.accept("table"_sql)) {
      return true;
    }
    add(Action::drop_partition, change);
    table_ = take_table_name(tokens_);
    return is_known && add(Action::append_file, change);
  }

  bool read_mutation() {
    SqlChange change;
    context_.finder.add_subqueries(tokens_, context_.scans);
    tokens_.take_until("partition"_sql, "where"_sql);
    if (tokens_.accept("partition"_sql)) {
      return take_partition(tokens_, true, context_, change) && add(Action::replace_files, change);
    }
    tokens_.accept("where"_sql);
    change.filter = context_.finder.filter_of(tokens_.take_until("settings"_sql));
    return add(Action::replace_files, change);
  }

  // Trino's ALTER TABLE t EXECUTE procedure.
  bool read_procedure() {
    if (tokens_.accept("optimize"_sql)) {
      return read_mutation();
    }
    return tokens_.peek().is("drop_extended_stats"_sql, "remove_orphan_files"_sql);
  }

  // Hive's ALTER TABLE t PARTITION (...) command.
  bool read_on_one_partition() {
    SqlChange change;
    if (!take_partition(tokens_, false, context_, change)) {
      return false;
    }
    const SqlWord verb = tokens_.take().word;
    if (verb == "rename"_sql && tokens_.accept("to"_sql) && tokens_.accept("partition"_sql)) {
      SqlChange renamed;
      return take_partition(tokens_, false, context_, renamed) &&
             add(Action::drop_partition, change) && add(Action::add_partition, renamed);
    }
    return read_storage_command(verb, change);
  }

  // The commands that apply alike to a table and to one partition.
  bool read_storage_command(SqlWord verb, const SqlChange& change) {
    switch (verb) {
      case "set"_sql:  // Other properties leave the rows, files and columns as they are.
        return !tokens_.accept("location"_sql) || add(Action::move_partition, change);
      case "concatenate"_sql:
      case "compact"_sql:
        return add(Action::replace_files, change);
      case "unset"_sql:
      case "reset"_sql:
      case "remove"_sql:
      case "comment"_sql:
      case "freeze"_sql:
      case "unfreeze"_sql:
      case "fetch"_sql:
      case "touch"_sql:
      case "update"_sql:  // UPDATE STATISTICS
        return true;
      default:
        return false;
    }
  }

  SqlName table_;
  SqlCursor tokens_;
  const ChangeContext& context_;
  bool if_absent_ = false;
};

}  // namespace

bool take_partition(SqlCursor& tokens, bool may_be_partial, const ChangeContext& context,
                    SqlChange& change) {
  if (tokens.accept("all"_sql, "where"_sql)) {  // ByConity has DROP PARTITION WHERE.
    change.filter = context.finder.filter_of(tokens.take_until("settings"_sql));
    return may_be_partial;
  }
  tokens.accept("id"_sql);
  const bool is_tuple = tokens.accept("tuple"_sql);
  if (!tokens.peek().is("("_sql)) {
    const SqlToken* first = tokens.begin();
    tokens.take();
    tokens.accept("("_sql);  // The arguments of a function, as in toDate('2024-03-01').
    return first != tokens.begin() &&
           read_partition_values({first, tokens.begin()}, context, change);
  }
  const SqlCursor items = tokens.take_brackets();
  const bool names_columns = !is_tuple && items.peek().is_name() && !items.peek(1).is("("_sql);
  return names_columns ? read_partition_columns(items, may_be_partial, context, change)
                       : read_partition_values(items, context, change);
}

bool read_alteration(const SqlName& table, SqlCursor command, const ChangeContext& context) {
  return AlterationReader(table, command, context).read();
}

}  // namespace lakesim
