// Every table of a scenario, numbered: those of its groups, its logs and its catalog file.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "workloads/events.h"
#include "workloads/table_group.h"
#include "workloads/trace.h"

namespace lakesim {

// A group's tables have consecutive ids.
struct TableRange {
  TableId first = 0;
  std::uint32_t count = 0;
};

class Catalog {
 public:
  struct Group {
    TableGroup settings;
    TableRange tables;
  };

  struct Table {
    std::uint32_t group;
    const TableShape* shape;
    const LoggedTable* logged;  // Null unless a log names it.

    bool is_partitioned() const {
      return shape->partitions > 0 || shape->partitioned ||
             (logged != nullptr && (logged->gains_partitions || logged->is_partitioned));
    }
  };

  // `logged` must outlive the catalog. Tables that fit no group form a last one, `other`.
  // Throws InputError.
  Catalog(std::span<const TableGroup> groups, std::span<const LoggedTable> logged,
          std::span<const CatalogRow> rows);

  Catalog(Catalog&&) = default;
  Catalog& operator=(Catalog&&) = default;

  std::uint32_t size() const { return size_; }
  const std::vector<Group>& groups() const { return groups_; }

  std::vector<std::string> group_names() const;

  // Throws InputError, with the nearest name, if there is no such group.
  std::uint32_t group_named(const Reference& name) const;

  Table table(TableId id) const;
  std::string table_name(TableId id) const;

  // The id of each of the logs' tables.
  std::span<const TableId> logged_ids() const { return logged_ids_; }

  // The ids of the tables that a log or the catalog file names, in no order. All others have their
  // group's shape.
  std::vector<TableId> named_ids() const;

  // How many of the logs' tables the catalog file has.
  std::int64_t logged_in_catalog_file() const { return logged_in_catalog_file_; }

  // How many of the logs' tables got partitions from nowhere.
  std::int64_t logged_without_partitions() const;

 private:
  // A table that a log or the catalog file names.
  struct Detail {
    std::string name;
    const TableShape* shape = nullptr;
    const LoggedTable* logged = nullptr;
  };

  std::uint32_t group_of(TableId id) const;

  std::vector<Group> groups_;
  std::uint32_t size_ = 0;
  absl::flat_hash_map<TableId, Detail> details_;

  // Tables of one group that are alike share a shape, which then stays in the processor's cache.
  using ShapeName = std::tuple<std::uint32_t, std::int64_t, std::int64_t, FileFormat,
                               std::optional<TableFormat>, std::optional<Bytes>>;
  std::map<ShapeName, TableShape> shapes_;

  std::vector<TableId> logged_ids_;
  std::int64_t logged_in_catalog_file_ = 0;
};

}  // namespace lakesim
