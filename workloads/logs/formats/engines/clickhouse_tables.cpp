#include "workloads/logs/formats/engines/clickhouse_tables.h"

#include <algorithm>

#include "workloads/logs/formats/engines/clickhouse_names.h"

namespace lakesim {
namespace {

// Removes `part` from the end of a dotted name, with the `.` or ByConity's `$$` before it. Returns
// false if the name does not end in that part.
bool remove_last_part(std::string_view& name, std::string_view part) {
  if (name.size() < part.size() || !names_agree(name.substr(name.size() - part.size()), part)) {
    return false;
  }
  const std::string_view rest = name.substr(0, name.size() - part.size());
  const std::size_t separator = rest.ends_with('.') ? 1 : rest.ends_with("$$") ? 2 : 0;
  name = rest.substr(0, rest.size() - separator);
  return rest.empty() || separator > 0;
}

// How well a listed name fits the one that a statement wrote: 0 if it cannot be the same table.
int closeness_of_names(std::string_view listed, const SqlName& written,
                       std::string_view usual_database) {
  const bool is_same_case = listed.ends_with(written.table);
  if (!remove_last_part(listed, written.table)) {
    return 0;
  }
  const std::string_view database = written.database.empty() ? usual_database : written.database;
  const bool lacks_database = listed.empty() || written.database.empty();
  if (database.empty() || !remove_last_part(listed, database)) {
    return lacks_database ? 1 : 0;
  }
  const bool has_catalog =
      written.catalog.empty() ? listed.empty() : remove_last_part(listed, written.catalog);
  return 2 + (has_catalog ? 2 : 0) + (is_same_case ? 1 : 0);
}

}  // namespace

void ClickHouseTables::read(std::string_view tables, std::string_view partitions) {
  tables_.clear();
  const auto names = values_.parse(tables);
  were_listed_ = !names.empty();
  for (const std::string_view name : names) {
    if (!is_system_table(name)) {
      tables_.push_back({unquoted_name(name)});
    }
  }
  // An item is `db.table.id`, unquoted, and any of the three may hold points.
  for (const std::string_view item : values_.parse(partitions)) {
    for (auto point = item.rfind('.'); point != std::string_view::npos && point > 0;
         point = item.rfind('.', point - 1)) {
      const auto table = std::ranges::find(tables_, item.substr(0, point), &Table::name);
      if (table != tables_.end()) {
        const std::string_view id = item.substr(point + 1);
        table->partitions.push_back(
            sink_.target(table->name, id == "all" ? "" : id, PartitionSpelling::values));
        break;
      }
    }
  }
}

ClickHouseTables::Table* ClickHouseTables::find(const SqlName& name) {
  if (name.table.empty()) {  // The row has no statement, so it must list one table.
    if (tables_.size() > 1) {
      throw InputError("writes one of several tables; export the column query, which says which");
    }
    return tables_.empty() ? nullptr : tables_.data();
  }
  Table* closest = nullptr;
  int best = 0;
  for (Table& table : tables_) {
    if (const int closeness = closeness_of_names(table.name, name, database_); closeness > best) {
      best = closeness;
      closest = &table;
    }
  }
  return closest;
}

ClickHouseTables::Table* ClickHouseTables::find_or_add(const SqlName& name, bool only_listed) {
  if (only_listed || name.table.empty()) {
    return find(name);
  }
  std::string dotted(name.database.empty() ? database_ : name.database);
  dotted.append(dotted.empty() ? "" : ".").append(name.table);
  if (is_system_table(dotted)) {
    return nullptr;
  }
  if (!name.catalog.empty()) {
    dotted = std::string(name.catalog).append(".").append(dotted);
  }
  const auto known = std::ranges::find(tables_, dotted, &Table::name);
  return known != tables_.end() ? &*known : &tables_.emplace_back(Table{dotted});
}

void ClickHouseTables::match(const SqlStatement& statement, std::string_view database,
                             bool only_listed) {
  database_ = database;
  for (std::size_t position = 0; position < statement.scans.size(); ++position) {
    if (Table* table = find_or_add(statement.scans[position].table, only_listed)) {
      table->scans.add(statement.scans[position].filter);
      table->position = std::min(table->position, position);
    }
  }
  for (const SqlChange& change : statement.changes) {
    if (Table* table = find_or_add(change.table, only_listed)) {
      table->is_changed = true;
    }
  }
  if (!std::ranges::is_sorted(tables_, {}, &Table::position)) {
    std::ranges::stable_sort(tables_, {}, &Table::position);
  }
}

std::span<const ReadClaim> ClickHouseTables::reads(const SqlStatement& statement) {
  reads_.clear();
  if (statement.kind != StatementKind::query && statement.scans.empty()) {
    return reads_;
  }
  for (const Table& table : tables_) {
    for (const TargetId partition : table.partitions) {
      reads_.push_back({partition, ReadEvidence::found});
    }
    // A table that the statement does not name is read through a view.
    if (table.partitions.empty() && (!table.scans.empty() || !table.is_changed)) {
      const TargetId target = sink_.target(table.name);
      reads_.push_back({target,
                        statement.kind == StatementKind::inspection ? ReadEvidence::inspected
                                                                    : ReadEvidence::asked,
                        table.scans.filter(sink_, target, FilterUse::selects)});
    }
  }
  return reads_;
}

bool ClickHouseTables::claim_changes(const SqlStatement& statement, const WriteClaim& claim) {
  bool any = false;
  for (const SqlChange& change : statement.changes) {
    if (const Table* table = find(change.table)) {
      any = true;
      claim_change(sink_, change, claim, [&](std::string_view partition) {
        return sink_.target(table->name, undashed_date(std::string(partition)),
                            PartitionSpelling::values);
      });
    }
  }
  return any;
}

}  // namespace lakesim
