#include "workloads/logs/pruning/resolved_filters.h"

#include <algorithm>
#include <utility>

#include "workloads/logs/reconcile/catalog_index.h"

namespace lakesim {
namespace {

LocalDay day_in_utc(Timestamp time) {
  return LocalDay(std::chrono::floor<std::chrono::days>(time));
}

}  // namespace

ResolvedFilters::ResolvedFilters(EventStore& store,
                                 std::span<const std::uint32_t> table_of_spelling,
                                 std::span<LoggedTable> tables, std::span<const CatalogRow> catalog)
    : tables_(tables.size()) {
  if (store.filters.size() == 0) {
    return;
  }
  for (const LogSummary& log : store.logs) {
    if (log.has_queries && log.first > std::chrono::years(10)) {
      log_days_.first_day =
          std::min(log_days_.first_day.value_or(LocalDay::max()), day_in_utc(log.first));
      log_days_.last_day = std::max(log_days_.last_day.value_or(LocalDay()), day_in_utc(log.last));
    }
  }
  for (const LogNames::Target& target : store.names.targets()) {
    table_of_target_.push_back(table_of_spelling[target.table]);
  }
  first_writes_.resize(table_of_target_.size());
  store.each_write([&](const WriteRecord& write) {
    if (write.time < first_writes_[write.target].time) {
      const bool may_add = write.adds_if_new && (write.action == Action::append_file ||
                                                 write.action == Action::replace_files);
      first_writes_[write.target] = {write.time, may_add || write.action == Action::add_partition};
    }
  });

  find_schemes(store, tables, catalog);
  const auto table_of = [&](const FilterClaim& claim) {
    return store.names.table_of(claim.table).is_used ? tables_[table_of_target_[claim.table]].get()
                                                     : nullptr;
  };
  const auto lacks_types = [](const auto& table) { return table && table->scheme->lacks_types(); };
  if (std::ranges::any_of(tables_, lacks_types)) {
    store.filters.each([&](const FilterClaim& claim) {
      if (FilteredTable* table = table_of(claim); lacks_types(table)) {
        table->scheme->learn_types(claim.conditions);
      }
    });
  }
  positions_.reserve(store.filters.size());
  store.filters.each([&](const FilterClaim& claim) {
    if (FilteredTable* table = table_of(claim)) {
      add_filter(claim, *table);
    } else {
      positions_.push_back(0);  // No event has it.
    }
  });

  // Adding a name ends the views of the others, so all are worked out first.
  std::vector<std::pair<TargetId, std::vector<std::string>>> implied;
  for (const auto& table : tables_) {
    if (table && !table->scheme->columns().empty()) {
      implied.emplace_back(table->target, implied_names(*table));
    }
  }
  for (const auto& [target, names] : implied) {
    const SpelledTable& table = store.names.table_of(target);
    for (const std::string& name : names) {
      store.names.mark_written(
          store.names.target(table.name, name, PartitionSpelling::name, table.file));
    }
  }
}

void ResolvedFilters::find_schemes(const EventStore& store, std::span<LoggedTable> tables,
                                   std::span<const CatalogRow> catalog) {
  const std::vector<std::string_view> partitions = store.names.partitions();
  std::vector<std::string_view> mentioned_columns(tables.size());
  for (TargetId target = 0; target < partitions.size(); ++target) {
    const SpelledTable& spelled = store.names.tables()[store.names.targets()[target].table];
    if (spelled.is_used && spelled.has_filters && !tables_[table_of_target_[target]]) {
      tables_[table_of_target_[target]] = std::make_unique<FilteredTable>(FilteredTable{target});
    }
    if (spelled.is_used && spelled.traits.partition_columns.size() >
                               mentioned_columns[table_of_target_[target]].size()) {
      mentioned_columns[table_of_target_[target]] = spelled.traits.partition_columns;
    }
  }
  for (TargetId target = 0; target < partitions.size(); ++target) {
    if (!store.names.targets()[target].is_used || partitions[target].empty()) {
      continue;
    }
    if (const auto& table = tables_[table_of_target_[target]]) {
      table->partitions.push_back(partitions[target]);
      if (first_writes_[target].adds) {
        table->added.push_back(partitions[target]);
      }
    }
  }
  const CatalogIndex index(catalog);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (FilteredTable* table = tables_[i].get()) {
      const CatalogRow* row = table->row = index.row_of(tables[i]);
      table->scheme.emplace(row != nullptr ? row->partition_columns : "", table->partitions,
                            mentioned_columns[i]);
      tables[i].is_partitioned = tables[i].is_partitioned || !table->partitions.empty() ||
                                 !table->scheme->columns().empty() ||
                                 (row != nullptr && row->partitions > 0);
    }
  }
}

void ResolvedFilters::add_filter(const FilterClaim& claim, FilteredTable& table) {
  const auto columns = table.scheme->columns();
  text_.clear();
  keep_partition_tests(claim.conditions, columns, text_);
  const std::size_t length = text_.size();
  if (claim.number_of_text != 0) {
    text_ += std::to_string(claim.number_of_text);
  }
  const auto [known, is_new] = table.positions.try_emplace(text_, table.filters.size());
  if (is_new) {
    PartitionFilter filter(std::string_view(text_).substr(0, length), columns);
    const std::string key = filter.cache_key().value_or("");
    filters_.push_back({.number = key.empty() ? claim.number_of_text : number_of_filter(key),
                        .is_exact = filter.is_exact() && (!columns.empty() || length == 0),
                        .passes_all = filter.passes_all(),
                        .has_conditions = length > 0});
    table.filters.push_back({std::move(filter), static_cast<std::uint32_t>(filters_.size() - 1)});
  }
  Reduced& reduced = table.filters[known->second];
  reduced.selects = reduced.selects || claim.use == FilterUse::selects;
  positions_.push_back(reduced.position);
}

std::vector<std::string> ResolvedFilters::implied_names(const FilteredTable& table) const {
  const PartitionScheme& scheme = *table.scheme;
  std::vector<const PartitionFilter*> asked;
  for (const Reduced& reduced : table.filters) {
    if (reduced.selects && !reduced.filter.passes_all()) {
      asked.push_back(&reduced.filter);
    }
  }
  std::vector<std::string> names;
  if (asked.empty()) {
    return names;
  }
  std::vector<PartitionKeys> named;
  for (const std::string_view partition : table.partitions) {
    named.push_back(scheme.keys_of(partition));
  }
  ImpliedDayLimits limits = log_days_;
  if (const auto column = scheme.date_column()) {
    for (const std::string_view partition : table.added) {
      limits.newest_added =
          std::max(limits.newest_added, day_of_key(scheme.keys_of(partition)[*column]));
    }
  }
  if (table.row != nullptr && table.row->partitions) {
    limits.unnamed = *table.row->partitions - std::ssize(named) + std::ssize(table.added);
  }
  for (const PartitionKeys& keys : implied_partitions(scheme.columns(), named, asked, limits)) {
    names.push_back(scheme.name_of(keys));
  }
  return names;
}

void ResolvedFilters::match(const ResolvedTargets& targets) {
  if (positions_.empty()) {
    return;
  }
  std::vector<FirstWrite> first(targets.targets.size());
  for (TargetId target = 0; target < first_writes_.size(); ++target) {
    if (FirstWrite& merged = first[targets.position[target]];
        first_writes_[target].time < merged.time) {
      merged = first_writes_[target];
    }
  }
  for (const FirstWrite& write : first) {
    is_added_.push_back(write.adds);
  }
  days_.resize(first.size());
  for (std::uint32_t begin = 0, end = 0; begin < first.size(); begin = end) {
    const std::uint32_t table = targets.targets[begin].table;
    while (end < first.size() && targets.targets[end].table == table) {
      ++end;
    }
    if (tables_[table]) {
      match_table(*tables_[table], targets,
                  {begin + (targets.targets[begin].partition.empty() ? 1 : 0), end});
    }
  }
  tables_.clear();
}

void ResolvedFilters::match_table(const FilteredTable& table, const ResolvedTargets& targets,
                                  Stretch partitions) {
  const PartitionScheme& scheme = *table.scheme;
  const auto date_column = scheme.date_column();
  std::vector<std::pair<PartitionKeys, TargetId>> sorted;
  for (TargetId target = partitions.begin; target < partitions.end && !scheme.columns().empty();
       ++target) {
    sorted.emplace_back(scheme.keys_of(targets.targets[target].partition), target);
    days_[target] = date_column ? day_of_key(sorted.back().first[*date_column]) : std::nullopt;
  }
  std::ranges::sort(sorted);

  std::vector<TargetId> passed;
  for (const auto& [filter, position, selects] : table.filters) {
    ResolvedFilter& resolved = filters_[position];
    if (resolved.passes_all) {
      resolved.targets.push_back(partitions);
      continue;
    }
    // With no partition to choose from, all that can be said is that the table is read.
    if (sorted.empty() && !filter.boxes().empty()) {
      resolved = {.number = resolved.number};
      continue;
    }
    passed.clear();
    for (const PartitionFilter::Box& box : filter.boxes()) {
      for (const auto& [begin, end] : box[0].ranges()) {
        auto each = std::ranges::partition_point(
            sorted, [&](const auto& entry) { return entry.first[0] < begin; });
        for (; each != sorted.end() && each->first[0] < end; ++each) {
          if (is_in_box(each->first, box)) {
            passed.push_back(each->second);
          }
        }
      }
      if (date_column && log_days_.last_day) {
        const auto last = day_of_key(box[*date_column].ranges().back().end);
        resolved.reaches_future =
            resolved.reaches_future || !last || *last > *log_days_.last_day + std::chrono::days(2);
      }
    }
    std::ranges::sort(passed);
    for (const TargetId target : passed) {
      if (resolved.targets.empty() || resolved.targets.back().end < target) {
        resolved.targets.push_back({target, target});
      }
      resolved.targets.back().end = target + 1;
    }
  }
}

}  // namespace lakesim
