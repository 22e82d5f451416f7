// Carries out writes: at once, or step by step if they take time. Those to Iceberg and Delta tables
// become commits. What a write does depends on its
// event alone, so every policy meets the same history.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/formats/committer.h"
#include "sim/kernel.h"
#include "sim/lake/editor.h"
#include "sim/lake/new_files.h"
#include "sim/object_pool.h"
#include "workloads/events.h"

namespace lakesim {

class Writer {
 public:
  Writer(Lake& lake, LakeEditor& editor, Kernel& kernel)
      : lake_(&lake), editor_(&editor), kernel_(&kernel), committer_(lake, editor, kernel) {}

  void start(const Event& write);

 private:
  // Something that a write does later. Which members matter depends on what is scheduled.
  struct Step {
    std::uint32_t number = 0;
    Event write;
    Ref<Directory> directory;
    std::optional<Time> committed_at;  // Of a commit whose replaced files are to be cleaned up.
    std::uint32_t ordinal = 0;         // Of a partition to drop.
    std::uint32_t generation = 0;  // An upload is given up if the files were replaced meanwhile.
    std::vector<File> files;
    LakeEditor::Upload upload;
  };

  template <auto Method>
  Step& later(const Event& write, Duration delay);
  void finish(Step& step);

  void become_visible(std::uint64_t step);
  void upload(std::uint64_t number);
  void expire_retained(std::uint64_t number);

  void withdraw_markers(const Event& write, Duration takes);
  void apply(const Event& write);
  void commit(const Event& write, Table& table);
  void create_table(const Event& write, Table& table);
  void change_data(const Event& write, Table& table);
  void add_partition(const Event& write, Table& table);
  void change_partition(const Event& write, Table& table, LakeKey partition);
  void append_file(const Event& write, Directory& directory);
  void change_files(const Event& write, Table& table, std::optional<LakeKey> partition);
  std::vector<LakeKey> chosen_partitions(const Event& write, Table& table);

  void write_files(const Event& write, Directory& directory, std::span<const File> files,
                   bool anew);

  Lake* lake_;
  LakeEditor* editor_;
  Kernel* kernel_;
  Committer committer_;
  ObjectPool<Step> steps_;
  NewFiles new_files_;
};

}  // namespace lakesim
