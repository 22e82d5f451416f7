// The atomic changes that can be made to the lake. Each supersedes some values, and tells a
// listener which, so that caches can be invalidated.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "sim/kernel.h"
#include "sim/lake/lake.h"
#include "workloads/events.h"

namespace lakesim {

struct TableCommit;

// The write on whose behalf a change is made.
struct Author {
  RandomKey seed;
  Action action = Action::alter_schema;
  bool tells_metastore = false;  // Whether the change raises a metastore event.
  bool is_engine = false;        // Whether the simulated engine makes the write itself.
};

class LakeListener {
 public:
  // The key's value has been superseded.
  virtual void on_change(Tier tier, LakeKey key, const Author& author) = 0;

  // The engine has itself written to a partition or, with none, to the table. This comes once the
  // write's changes have been reported.
  virtual void on_own_write(Table& table, std::optional<LakeKey> partition,
                            const Author& author) = 0;

 protected:
  ~LakeListener() = default;
};

class LakeEditor {
 public:
  LakeEditor(Lake& lake, const Kernel& kernel, LakeListener& listener)
      : lake_(&lake), kernel_(&kernel), listener_(&listener) {}

  // A write has made its changes to a partition or, with none, to the table.
  void finish_write(Table& table, std::optional<LakeKey> partition, const Author& author);

  // From now on, directories remember their listings for at least this long.
  void keep_history_for(Duration length) { history_ = std::max(history_, length); }

  // Supersedes the schema by a copy, and returns that.
  Schema& alter_schema(Table& table, const Author& author);

  // Drops the table with its partitions, and deletes their files. Requires that it exists.
  void drop_table(Table& table, const Author& author);

  // Requires that the table does not exist. With `with_partitions`, it gets those that it had when
  // it was dropped. Returns the directories that were deleted then, and now need files.
  std::vector<Ref<Directory>> create_table(Table& table, bool with_partitions,
                                           const Author& author);

  // Returns the new partition's key. Requires that the table is partitioned and lacks the name.
  LakeKey add_partition(Table& table, std::optional<PartitionLabel> label, const Author& author);

  // Requires that it is not dropped.
  void drop_partition(LakeKey key, const Author& author);

  // Gives a partition, or with none the table, a new location.
  void relocate(Table& table, std::optional<LakeKey> partition, Ref<Directory> location,
                const Author& author);

  // Requires an Iceberg or Delta table.
  void commit(Table& table, const TableCommit& change, const Author& author);

  // Stores `files` from index `first` on, over the files that are there or after the last. With
  // `anew`, the files that were there are deleted first.
  struct Upload {
    std::span<const File> files;
    std::size_t first = 0;
    bool anew = false;
    Listing::State state = Listing::State::whole;
    std::int64_t rows_missing = 0;
  };
  void upload(Directory& directory, const Upload& upload, const Author& author);

  // One more file. If another write is half done there, it still is.
  void append(Directory& directory, const File& file, const Author& author);

  // The same for a file of the table's one usual size, which then needs no record. Requires that
  // all the directory's files are such.
  void append_usual_file(Directory& directory, const Author& author);

  void delete_files(Directory& directory, const Author& author);

 private:
  Names& alter_names(Table& table, const Author& author);
  void remove_partition(LakeKey key, bool may_return, const Author& author);
  template <class AddFile>
  void extend_listing(Directory& directory, const Author& author, AddFile add);
  void move_pointer(Table& table, const Author& author);
  void replace_listing(Directory& directory, Ref<Listing> next, bool same_names,
                       const Author& author);

  Lake* lake_;
  const Kernel* kernel_;
  LakeListener* listener_;
  Duration history_{};
};

}  // namespace lakesim
