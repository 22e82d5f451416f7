// Turns writes to Iceberg and Delta tables into commits. Each write is one commit, except that
// logged writes with one commit number make one together, at the time of the last of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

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
  void commit(std::span<const Event> writes, Table& table);
  bool change_table(const Event& write, Table& table);
  void drop_table(Table& table, const Author& author);
  void create_table(const Event& write, Table& table);
  void add_changes(const Event& write, Table& table, TableCommit& change);
  void compact(Table& table, const std::vector<std::uint32_t>& ordinals, TableCommit& change) const;
  std::vector<std::uint32_t> chosen_ordinals(const Event& write, Table& table) const;
  void publish(Table& table, const TableCommit& change, const Author& author);

  Lake* lake_;
  LakeEditor* editor_;
  Kernel* kernel_;
  absl::flat_hash_map<std::uint32_t, std::vector<Event>> unfinished_;  // By commit number.
};

}  // namespace lakesim
