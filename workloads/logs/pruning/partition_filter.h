// The partitions that a RowFilter leaves, once a table's partition columns are known.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "workloads/logs/pruning/value_set.h"
#include "workloads/logs/sql/partition_values.h"
#include "workloads/logs/sql/row_filter.h"

namespace lakesim {

struct PartitionColumn {
  std::string name;  // In lower case.
  ValueType type = ValueType::text;
};

// Appends `filter` to `kept` with its tests of other columns replaced by `always`. It is much
// cheaper than a PartitionFilter, and gives the same text for queries that differ only elsewhere.
void keep_partition_tests(RowFilter filter, std::span<const PartitionColumn> columns,
                          std::string& kept);

class PartitionFilter {
 public:
  // A set of values for each partition column. A partition is in it if all of its values are.
  using Box = std::vector<ValueSet>;

  PartitionFilter(RowFilter filter, std::span<const PartitionColumn> columns);

  // The filter passes the partitions that are in any of these.
  const std::vector<Box>& boxes() const { return boxes_; }

  // False if a condition on a partition column was not understood. It then counts as true, so the
  // filter passes every partition that the query read, and maybe more.
  bool is_exact() const { return is_exact_; }

  bool passes_all() const;

  // Equal for filters under which Trino caches one list of partition names. Trino reduces a filter
  // to the set of values that each column may have, so neither the order nor the spelling of the
  // conditions matters. It is empty if every column may have any value.
  // There is no key if Trino may have known a value that is not known here.
  std::optional<std::string> cache_key() const;

 private:
  std::vector<Box> boxes_;
  bool is_exact_ = true;
  bool knows_values_ = true;
};

// `keys` has the value_key of each of a partition's values.
bool is_in_box(std::span<const std::string> keys, const PartitionFilter::Box& box);

}  // namespace lakesim
