#include "workloads/logs/formats/spark/spark_commands.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <string>
#include <utility>

#include "workloads/logs/formats/spark/plan_text.h"

namespace lakesim {
namespace {

// The value that the query below `node` gives to `column` in every row, as in
// `Project [id#1, 2024-03-01 AS dt#24]`. Below a union, other rows may have other values.
std::optional<std::string> constant_of_column(JsonValue node, std::string_view column) {
  const std::string alias = " AS " + std::string(column);
  for (; node; node = node["children"].size() == 1 ? node["children"].front() : JsonValue()) {
    if (node["nodeName"].text() != "Project") {
      continue;
    }
    for (const std::string_view item : items_in_brackets(node["simpleString"].text())) {
      if (item.ends_with(alias)) {
        const std::string_view value = item.substr(0, item.size() - alias.size());
        const bool is_literal = value.find_first_of("#(") == std::string_view::npos;
        return is_literal && value != "null" ? std::optional(std::string(value)) : std::nullopt;
      }
    }
  }
  return std::nullopt;
}

// Whether an argument is a list such as `[dt=2024-03-01]`, which Spark 3.3 writes as a Map.
bool is_partition_spec(std::string_view argument) {
  return argument.starts_with("Map(") ||
         (argument.starts_with('[') && argument.find('=') != std::string_view::npos);
}

// Each `Map(dt -> 2024-03-01)` in a command's arguments.
std::vector<std::vector<PartitionValue>> partition_specs_in(std::string_view arguments) {
  std::vector<std::vector<PartitionValue>> specs;
  for (auto at = arguments.find("Map("); at != std::string_view::npos;
       at = arguments.find("Map(", at + 1)) {
    specs.push_back(partition_spec_in(arguments.substr(at)));
  }
  return specs;
}

}  // namespace

SparkCommand SparkCommands::command_of(JsonValue start, std::string_view overwrite_mode) {
  constexpr std::string_view kExecute = "Execute ";
  command_ = {};
  JsonValue node = start["sparkPlanInfo"];
  while (node["nodeName"].text() == "AdaptiveSparkPlan") {
    node = node["children"].front();
  }
  const std::string_view name = node["nodeName"].text();
  std::string_view text = node["simpleString"].text();
  text.remove_prefix(std::min(name.size() + 1, text.size()));
  if (!name.starts_with(kExecute)) {
    read_iceberg_write(text);
  } else if (name.ends_with(" InsertIntoHadoopFsRelationCommand")) {
    const JsonValue mode = start["modifiedConfigs"]["spark.sql.sources.partitionOverwriteMode"];
    read_file_insert(node, split_outside_brackets(text), mode ? mode.text() : overwrite_mode);
  } else if (name.ends_with(" InsertIntoHiveTable")) {
    read_hive_insert(node, split_outside_brackets(text));
  } else {
    read_table_command(name.substr(kExecute.size()), start["physicalPlanDescription"].text());
  }
  return std::move(command_);
}

// The arguments are the path, [the fixed partition values], a flag, [the partition columns], the
// format, [the options], the mode, and [the table]. Spark leaves out those that are empty.
void SparkCommands::read_file_insert(JsonValue node, Arguments arguments,
                                     std::string_view overwrite_mode) {
  const auto mode = std::ranges::find_if(arguments, [](std::string_view argument) {
    return argument == "Append" || argument == "Overwrite" || argument == "ErrorIfExists" ||
           argument == "Ignore";
  });
  if (mode == arguments.end() || mode - arguments.begin() < 3) {
    command_.is_understood = false;
    return;
  }
  command_.writes_to_path = mode + 1 == arguments.end() || !mode[1].starts_with('`');
  const auto table =
      command_.writes_to_path ? SparkTables::at_path(arguments[0]) : tables_->named(mode[1]);
  if (!table) {
    return;
  }
  const bool has_spec = is_partition_spec(arguments[1]);
  const std::string_view listed = arguments[has_spec ? 3 : 2];
  const std::vector<std::string_view> columns =
      listed.starts_with('[') ? items_in_brackets(listed) : std::vector<std::string_view>();
  // A job may write straight into one partition's folder.
  std::vector<PartitionValue> spec = split_partition_name(table->place.partition);
  if (has_spec) {
    spec = partition_spec_in(arguments[1]);
  }
  if (table->place.partition.empty()) {
    tables_->note_columns(*table, columns);
  }

  // Unless the mode is dynamic, an overwrite first empties all that the fixed values match.
  const std::string options = absl::AsciiStrToLower(std::string(mode[-1]));
  const bool is_dynamic = options.find("partitionoverwritemode") == std::string::npos
                              ? folded_name(overwrite_mode) == "dynamic"
                              : options.find("dynamic") != std::string::npos;
  const bool overwrites = *mode == "Overwrite";
  if (overwrites && !is_dynamic && spec.size() < columns.size()) {
    add_write(*table, Action::replace_files, spec);
  } else {
    add_insert(node, *table, overwrites, std::move(spec), columns);
  }
}

// The arguments are the table, its SerDe, [the partition], whether it overwrites, and more.
void SparkCommands::read_hive_insert(JsonValue node, Arguments arguments) {
  const auto overwrites = std::ranges::find_if(arguments, [](std::string_view argument) {
    return argument == "true" || argument == "false";
  });
  if (overwrites == arguments.end() || !arguments[0].starts_with('`')) {
    command_.is_understood = false;
    return;
  }
  const auto table = tables_->named(arguments[0]);
  if (!table) {
    return;
  }
  const std::string_view spec = is_partition_spec(overwrites[-1]) ? overwrites[-1] : "";
  std::vector<std::string_view> columns = items_in_brackets(spec);
  for (std::string_view& column : columns) {
    column = column.substr(0, column.find_first_of("= "));
  }
  tables_->note_columns(*table, columns);
  add_insert(node, *table, *overwrites == "true", partition_spec_in(spec), columns);
}

void SparkCommands::add_insert(JsonValue node, const SparkTable& table, bool overwrites,
                               std::vector<PartitionValue> spec, Arguments columns) {
  for (const std::string_view column : columns) {
    if (auto value = constant_of_column(node, column)) {
      spec.push_back({absl::AsciiStrToLower(without_expression_ids(column)), std::move(*value)});
    }
  }
  if (!columns.empty() && !tables_->partition_with(table, spec)) {
    sink_->caveat(
        "Spark does not log which partitions an insert fills if its rows decide that. Such a write "
        "goes to the newest partition, or to those that have its fixed values, and adds none. "
        "NOTIFICATION_LOG or a bucket's log has the true partitions.");
  }
  const Action action = overwrites ? Action::replace_files : Action::append_file;
  if (spec.empty()) {
    command_.writes.push_back({.action = action, .target = tables_->target(table)});
  } else {
    add_write(table, action, spec);
    command_.writes.back().adds_if_new = command_.writes.back().filter == 0;
  }
  node["metrics"].each_item([&](JsonValue metric) {
    if (metric["name"].text() == "number of written files") {
      command_.files_accumulator = metric["accumulatorId"].integer();
    } else if (metric["name"].text() == "written output") {
      command_.bytes_accumulator = metric["accumulatorId"].integer();
    }
  });
}

// Writes to the partition that `spec` names, or else to every partition that has its values.
void SparkCommands::add_write(const SparkTable& table, Action action,
                              std::span<const PartitionValue> spec) {
  // A drop or a TRUNCATE may leave out columns that no plan has shown yet.
  const bool may_be_partial = !table.is_path && !tables_->knows_columns(table) &&
                              (action == Action::drop_partition || action == Action::replace_files);
  if (const auto partition = tables_->partition_with(table, spec); partition && !may_be_partial) {
    command_.writes.push_back({.action = action, .target = tables_->target(table, *partition)});
    return;
  }
  std::string condition;
  for (const PartitionValue& part : spec) {
    condition += (condition.empty() ? "\"" : " AND \"") + part.column + "\" = '" +
                 absl::StrReplaceAll(part.value, {{"'", "''"}}) + "'";
  }
  command_.writes.push_back(
      {.action = action,
       .target = tables_->target(table),
       .filter = tables_->partition_filter(table, condition, FilterUse::selects)});
}

void SparkCommands::read_iceberg_write(std::string_view text) {
  constexpr std::string_view kMark = "IcebergWrite(table=";
  const std::size_t at = text.find(kMark);
  if (at == std::string_view::npos) {
    return;
  }
  text.remove_prefix(at + kMark.size());
  if (const auto table = tables_->named(text.substr(0, text.find_first_of(",)")))) {
    sink_->describe(tables_->target(*table), {.table_format = TableFormat::iceberg});
    command_.writes.push_back(
        {.action = Action::commit_snapshot, .target = tables_->target(*table)});
  }
}

// Only the plan's description has the arguments of these commands. The first is the table.
void SparkCommands::read_table_command(std::string_view name, std::string_view description) {
  command_.creates_view = name == "CreateViewCommand";
  command_.creates_table = name.ends_with("TableAsSelectCommand");
  description.remove_prefix(
      std::min(description.find('`', description.find(name)), description.size()));
  const std::string_view arguments = description.substr(0, description.find('\n'));
  const auto table = tables_->named(arguments.substr(0, arguments.find(',')));
  if (!table) {
    return;
  }
  std::vector<std::vector<PartitionValue>> specs = partition_specs_in(arguments);
  const auto on_each_spec = [&](Action action) {
    for (const std::vector<PartitionValue>& spec : specs) {
      add_write(*table, action, spec);
    }
    if (is_abbreviated(arguments)) {
      sink_->caveat(
          "Spark cut short the list of partitions in some ALTER TABLE statements, so their writes "
          "are incomplete. Raise spark.sql.debug.maxToStringFields, or add NOTIFICATION_LOG.");
    }
  };
  const auto on_table = [&](Action action) {
    command_.writes.push_back({.action = action, .target = tables_->target(*table)});
  };
  switch (sql_word(name)) {
    case "AlterTableAddPartitionCommand"_sql:
      on_each_spec(Action::add_partition);
      for (WriteClaim& write : command_.writes) {
        write.if_absent = arguments.ends_with("true");
      }
      break;
    case "AlterTableDropPartitionCommand"_sql:
      on_each_spec(Action::drop_partition);
      break;
    case "AlterTableRenamePartitionCommand"_sql:
      on_each_spec(Action::add_partition);
      if (!command_.writes.empty()) {
        command_.writes.front().action = Action::drop_partition;
      }
      break;
    case "AlterTableSetLocationCommand"_sql:
      specs.empty() ? on_table(Action::move_partition) : on_each_spec(Action::move_partition);
      break;
    case "TruncateTableCommand"_sql:
      specs.resize(1);
      on_each_spec(Action::replace_files);
      break;
    case "LoadDataCommand"_sql: {
      const std::vector<std::string_view> all = split_outside_brackets(arguments);
      specs.resize(1);
      add_insert({}, *table, all.size() > 3 && all[3] == "true", specs.front(), {});
      break;
    }
    case "AlterTableAddColumnsCommand"_sql:
    case "AlterTableChangeColumnCommand"_sql:
    case "AlterTableRenameCommand"_sql:
      on_table(Action::alter_schema);
      break;
    case "RefreshTableCommand"_sql:
      on_table(Action::refresh_table);
      break;
    case "DescribeTableCommand"_sql:
    case "ShowColumnsCommand"_sql:
    case "ShowPartitionsCommand"_sql:
    case "ShowCreateTableCommand"_sql:
      command_.inspected = tables_->target(*table);
      break;
    case "RepairTableCommand"_sql:  // It does not say what it adds.
      command_.is_understood = false;
      break;
    default:
      break;
  }
}

}  // namespace lakesim
