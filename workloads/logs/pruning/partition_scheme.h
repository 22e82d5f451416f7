// A table's partition columns and their types, as far as the catalog and the logs show them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/pruning/implied_partitions.h"

namespace lakesim {

class PartitionScheme {
 public:
  // The columns are those of the catalog, else those in the partitions' names, else those that
  // statements mention. `from_catalog` and `from_statements` are lists such as `dt/region`. There
  // are none if the partitions do not all fit them.
  PartitionScheme(std::string_view from_catalog, std::span<const std::string_view> partitions,
                  std::string_view from_statements);

  std::span<const PartitionColumn> columns() const { return columns_; }

  // Whether no name has shown the type of some column.
  bool lacks_types() const;

  // Takes the types of such columns from the values that a filter compares them with.
  void learn_types(RowFilter filter);

  // Requires that the name is one of `partitions`, or comes from `name_of`.
  PartitionKeys keys_of(std::string_view partition) const;

  // A name in the spelling of the others.
  std::string name_of(const PartitionKeys& keys) const;

  // The position of the first column that holds dates, if any does.
  std::optional<std::size_t> date_column() const;

 private:
  struct Example {
    std::string value;  // Empty if the column has had none.
    bool is_named = false;
  };

  std::vector<PartitionColumn> columns_;
  std::vector<Example> examples_;
};

}  // namespace lakesim
