// Which partitions each of the logs' filters passes, once all the logs are read.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "workloads/logs/pruning/partition_scheme.h"
#include "workloads/logs/reconcile/partition_names.h"
#include "workloads/selection.h"

namespace lakesim {

struct ResolvedFilter {
  // For TableRead::filter. It is 0 if the filter is not known, or passes every partition.
  std::uint32_t number = 0;

  bool is_exact = false;  // Otherwise it may pass more partitions than the query read.
  bool passes_all = true;
  bool has_conditions = true;    // On any column.
  bool reaches_future = false;   // It passes dates after the end of the logs.
  std::vector<Stretch> targets;  // Positions in ResolvedTargets, in order.
};

class ResolvedFilters {
 public:
  // Works out the partition columns of the tables that have filters, and adds the partitions that
  // the filters imply to the store's names. Call it before the targets are resolved.
  ResolvedFilters(EventStore& store, std::span<const std::uint32_t> table_of_spelling,
                  std::span<LoggedTable> tables, std::span<const CatalogRow> catalog);

  // Finds the targets that each filter passes. Call it once, before any of the functions below.
  void match(const ResolvedTargets& targets);

  // `number` is from the FilterStore.
  const ResolvedFilter& operator[](std::uint32_t number) const {
    return filters_[positions_[number - 1]];
  }

  // Whether the first write to a partition adds it.
  bool is_added_by_log(TargetId target) const { return is_added_[target]; }

  // The date in a partition's name, if it has one and its table has a filter.
  std::optional<LocalDay> day_of(TargetId target) const { return days_[target]; }

 private:
  struct FirstWrite {
    Timestamp time = Timestamp::max();
    bool adds = false;
  };

  // A filter with only the tests of partition columns.
  struct Reduced {
    PartitionFilter filter;
    std::uint32_t position;  // In `filters_`.
    bool selects = false;
  };

  struct FilteredTable {
    TargetId target;  // Of one spelling of the table itself.
    const CatalogRow* row = nullptr;
    std::vector<std::string_view> partitions;
    std::vector<std::string_view> added;
    std::optional<PartitionScheme> scheme;
    absl::flat_hash_map<std::string, std::size_t> positions;  // In `filters`, by text.
    std::vector<Reduced> filters;
  };

  void find_schemes(const EventStore& store, std::span<LoggedTable> tables,
                    std::span<const CatalogRow> catalog);
  void add_filter(const FilterClaim& claim, FilteredTable& table);
  std::vector<std::string> implied_names(const FilteredTable& table) const;
  void match_table(const FilteredTable& table, const ResolvedTargets& targets, Stretch partitions);

  std::vector<std::uint32_t> table_of_target_;  // By the logs' own targets, as is the next.
  std::vector<FirstWrite> first_writes_;
  std::vector<std::unique_ptr<FilteredTable>> tables_;  // Null for a table without filters.
  ImpliedDayLimits log_days_;
  std::string text_;

  std::vector<std::uint32_t> positions_;  // In `filters_`, of each of the store's filters.
  std::vector<ResolvedFilter> filters_;
  std::vector<bool> is_added_;
  std::vector<std::optional<LocalDay>> days_;
};

}  // namespace lakesim
