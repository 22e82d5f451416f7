// The atomic changes that can be made to the lake. Each supersedes some values, and says which.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/kernel.h"
#include "sim/lake/lake.h"

namespace lakesim {

// The write on whose behalf a change is made.
struct Author {
  RandomKey key;
  bool tells_metastore = false;
  bool is_engine = false;
};

struct Change {
  Tier tier;
  LakeKey key;
  Author author;
};

class LakeEditor {
 public:
  LakeEditor(Lake& lake, const Kernel& kernel, std::function<void(const Change&)> on_change)
      : lake_(&lake), kernel_(&kernel), on_change_(std::move(on_change)) {}

  // From now on, directories remember their listings for at least this long.
  void keep_history_for(Duration length) { history_ = std::max(history_, length); }

  // Supersedes the schema by a copy, and returns that.
  Schema& alter_schema(Table& table, const Author& author);

  // Returns the new partition's key. Requires that the table is partitioned and lacks the name.
  LakeKey add_partition(Table& table, std::optional<PartitionLabel> label, const Author& author);

  // Requires that it is not dropped.
  void drop_partition(LakeKey key, const Author& author);

  // Gives a partition, or with none the table, a new location.
  void relocate(Table& table, std::optional<LakeKey> partition, Ref<Directory> location,
                const Author& author);

  void commit_snapshot(Table& table, const Author& author);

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

  // Under every snapshot.
  void delete_location(Directory& location, const Author& author);
  void delete_snapshot(Snapshot& snapshot, const Author& author);

 private:
  Names& alter_names(Table& table, const Author& author);
  void delete_files(Directory& directory, const Author& author);
  void replace_listing(Directory& directory, Ref<Listing> next, bool same_names,
                       const Author& author);

  Lake* lake_;
  const Kernel* kernel_;
  std::function<void(const Change&)> on_change_;
  Duration history_{};
};

}  // namespace lakesim
