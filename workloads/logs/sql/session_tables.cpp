#include "workloads/logs/sql/session_tables.h"

#include <algorithm>

namespace lakesim {

void SessionTables::start_statement(std::string_view catalog, std::string_view database) {
  catalog_ = without_blanks(catalog);
  database_ = without_blanks(database);
  tables_.clear();
}

FullTableName SessionTables::full_name(const SqlName& name) const {
  FullTableName full(name, catalog_, database_);
  if (full.catalog == implicit_catalog_) {
    full.catalog.clear();
  }
  return full;
}

std::optional<TargetId> SessionTables::target_of(SqlName name) {
  name.table = name.table.substr(0, name.table.find('$', 1));  // As in `orders$partitions`.
  written_.assign(name.catalog.empty() ? catalog_ : name.catalog) += '\0';
  written_.append(name.database.empty() ? database_ : name.database) += '\0';
  written_.append(name.table);
  if (const auto known = targets_.find(written_); known != targets_.end()) {
    return known->second;
  }
  // The engine's own tables, such as temporary ones, need not be few.
  constexpr std::size_t kMostNames = 100'000;
  if (targets_.size() == kMostNames) {
    targets_.clear();
  }
  const FullTableName full = full_name(name);
  const bool is_kept = full.database != "information_schema" && !full.table.empty() &&
                       sink_->keeps_catalog(full.catalog, is_lake_(full.view()));
  return targets_[written_] = is_kept ? std::optional(sink_->target(full.view())) : std::nullopt;
}

TableScans* SessionTables::scans_of(const SqlName& name) {
  const std::optional<TargetId> target = target_of(name);
  if (!target) {
    return nullptr;
  }
  const auto known = std::ranges::find(tables_, *target, &ScannedTable::target);
  return known != tables_.end() ? &known->scans
                                : &tables_.emplace_back(ScannedTable{*target}).scans;
}

void SessionTables::add_scans(const SqlStatement& statement) {
  for (const SqlScan& scan : statement.scans) {
    if (TableScans* scans = scans_of(scan.table)) {
      scans->add(scan.filter);
    }
  }
}

void SessionTables::add_listed_table(const SqlName& name) { scans_of(name); }

std::span<const ReadClaim> SessionTables::reads(bool reads_rows) {
  reads_.clear();
  for (const auto& [target, scans] : tables_) {
    reads_.push_back({target, reads_rows ? ReadEvidence::asked : ReadEvidence::inspected,
                      scans.filter(*sink_, target, FilterUse::selects)});
  }
  return reads_;
}

bool SessionTables::claim_changes(const SqlStatement& statement, const WriteClaim& claim) {
  bool any = false;
  for (const SqlChange& change : statement.changes) {
    if (target_of(change.table)) {
      any = true;
      const FullTableName name = full_name(change.table);
      claim_change(*sink_, change, claim, [&](std::string_view partition) {
        return sink_->target(name.view(), partition);
      });
    }
  }
  return any;
}

}  // namespace lakesim
