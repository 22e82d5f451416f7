// Turns writes to Iceberg and Delta tables into commits. Each write is one commit, except that
// logged writes with one commit number make one together.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/formats/history.h"
#include "sim/kernel.h"
#include "sim/lake/editor.h"
#include "workloads/events.h"

namespace lakesim {

class Committer {
 public:
  Committer(Lake& lake, LakeEditor& editor, Kernel& kernel)
      : lake_(&lake), editor_(&editor), kernel_(&kernel) {}

  void apply(const Event& write, Table& table);

  // What a write's `retention` does: it drops a partition, or cleans up what the write replaced.
  void drop_partition(const Event& write, Table& table, std::uint32_t ordinal);
  void clean_up_before(Table& table, Time written_at);

 private:
  // A commit that more of the log's rows may still join.
  struct OpenCommit {
    std::uint32_t number = 0;
    Author author;
    TableCommit change;
  };

  void drop_table(Table& table, const Author& author);
  void create_table(const Event& write, Table& table);
  void add_changes(const Event& write, Table& table, TableCommit& change);
  void compact(Table& table, const std::vector<std::uint32_t>& ordinals, TableCommit& change) const;
  std::vector<std::uint32_t> chosen_ordinals(const Event& write, Table& table) const;
  void publish(Table& table, const TableCommit& change, const Author& author);
  void close_commit(std::uint64_t table_key);

  Lake* lake_;
  LakeEditor* editor_;
  Kernel* kernel_;
  absl::flat_hash_map<LakeKey, OpenCommit> open_;  // By table.
};

}  // namespace lakesim
