// The values and resources of a Hive table: its schema, partition names, directories and listings.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/units.h"
#include "sim/lake/file_list.h"
#include "sim/lake/resource.h"
#include "sim/measuring/outcome.h"
#include "sim/reading/file_version.h"
#include "sim/reading/scan_plan.h"
#include "workloads/events.h"
#include "workloads/selection.h"

namespace lakesim {

// A table's partition names. A partition's ordinal is its place in the order of creation.
struct Names : Version {
  using Version::Version;

  bool has(std::uint32_t ordinal) const {
    const auto* stretch =
        std::ranges::partition_point(ordinals, [&](Stretch each) { return each.end <= ordinal; });
    return stretch != ordinals.end() && stretch->begin <= ordinal;
  }

  // Replaces `chosen`, which are positions in this list, by the ordinals at those positions.
  void to_ordinals(std::vector<Stretch>& chosen) const;

  absl::InlinedVector<Stretch, 2> ordinals;  // Disjoint and rising.
  std::uint32_t count = 0;
  std::uint32_t next_ordinal = 0;  // Of the first partition to be added after this list.
};

// A table's list of partition names: all of them, or those that pass one filter. Either way its
// value is the whole table's Names, from which a query then selects.
struct NameList : Resource {
  explicit NameList(Table& owner) : Resource(Time(), owner, Tier::partition_names) {}

  Version& fetch() override;
  std::int64_t items_in(const Version& value) const override;

  // For a filter that a log gives: every partition that its queries have named, in rising order,
  // and those of them that were dropped as of the table's names born at `checked_against`.
  struct LoggedFilter {
    std::vector<PartitionLabel> named;
    std::vector<PartitionLabel> dropped;
    Time checked_against = kNever;
  };

  std::optional<std::uint32_t> matches;  // How many names pass the filter, if there is one.
  std::unique_ptr<LoggedFilter> logged_filter;
};

// The statistics of a table or a partition. Old statistics can give a slower plan but never a wrong
// answer, so they have only one version.
struct Statistics : Resource {
  explicit Statistics(Table& owner) : Resource(Time(), owner, Tier::statistics) {}

  Version& fetch() override { return *this; }
};

// What went wrong in reading some listed files.
struct ReadDamage {
  Outcome outcome = Outcome::correct;
  Cause cause = Cause::none;
  bool read_old_version = false;  // A pinned version that had been overwritten.
  std::int64_t rows_lost = 0;
  std::int64_t rows_duplicated = 0;
  std::int64_t rows_torn = 0;

  // Of the file that decided the outcome.
  Time written_at{};
  std::optional<Time> opened_at;
  std::optional<Bytes> listed_size;
  std::optional<Bytes> opened_size;
  std::int64_t rows_expected = 0;
  std::int64_t rows_returned = 0;
};

// The result of reading some consecutive files of a listing.
struct FilesRead {
  ReadDamage damage;
  std::optional<Time> last_opened;  // Of those that had changed.
};

// What scans of a long listing have found while its files were being rewritten, block by block.
// It holds for all scans with one split size that meet the same rewrites; see Scanner.
struct RaceMemo {
  std::tuple<std::uint32_t, std::uint32_t, Bytes> rewrites_and_split_size;
  std::vector<double> lengths;  // Of each block, with the open costs.

  // By the block, and by `Listing::rewrites` at the time when it was opened.
  absl::flat_hash_map<std::pair<std::size_t, std::uint32_t>, FilesRead> blocks;
};

// The files in a directory between two writes. A file keeps its index while its name lasts. The
// listing of a deleted directory is absent, and has no files.
struct Listing : Version {
  enum class State : std::uint8_t {
    whole,
    files_missing,  // A write is committing new files one by one.
    half_replaced,  // A write is overwriting the files one by one.
    intermediate,   // The files are a first, partial output.
  };

  // The result of reading these files while the directory holds the listing born at `against`. It
  // is the same for every query, so it is computed once.
  struct Memo : SmallObject {
    Time against = kNever;
    ReadDamage damage;
    std::unique_ptr<RaceMemo> race;
  };

  using Version::Version;

  // When a file was first added or removed after this listing.
  Time names_changed_at() const { return same_names ? same_names->superseded_at : superseded_at; }

  Time misled_since() const override {
    return state == State::whole ? superseded_at : unfinished_since;
  }

  State state = State::whole;
  std::uint32_t generation = 0;  // Changes when the files are replaced under new names.
  std::uint32_t rewrites = 0;    // Changes with every write, unless it only appends a file.
  ScanSize size;

  // The first size.files of these, which later listings that only append share. Null while the
  // directory has only its table's usual files, which are computed.
  Ref<FileList> files;

  Ref<Version> same_names;  // Shared by listings that differ only by overwrites.
  std::int64_t rows_missing = 0;
  Time unfinished_since{};
  std::unique_ptr<Memo> memo;
};

// A folder in the object store. It is a key in the tier `files`, and the value of the partition
// whose location it is.
struct Directory : Resource {
  // Only directories that are written need this.
  struct Writing : SmallObject {
    SmallVector<Ref<Listing>> past;  // Oldest first, as far back as a running query may read.
    Time busy_until{};
  };

  Directory(Time written, Table& owner, std::uint32_t of_partition, RandomKey content_seed,
            LakeKey reserved_key = kNoLakeKey)
      : Resource(written, owner, Tier::files, reserved_key),
        ordinal(of_partition),
        content(content_seed) {}

  // Until a directory is written, it holds its table's usual files, which are drawn from `content`.
  Listing& listing() { return current ? *current : list_initial_files(); }
  File file(const Listing& listing, std::size_t index) const;

  Version& fetch() override { return listing(); }
  std::int64_t items_in(const Version& value) const override {
    return value.as<Listing>().size.files;
  }
  void shrink() override;

  std::uint32_t ordinal;  // Of its partition, or 0 if the table has none.
  Ref<Listing> current;   // May be null until the directory is written.
  RandomKey content;
  std::unique_ptr<Writing> writing;

  // The partition whose first location it is. Only such a directory can be made again.
  LakeKey first_location_of = kNoLakeKey;

 private:
  Listing& list_initial_files();
};

// A table's entry in the metastore. It is absent while the table does not exist.
struct Schema : Version {
  using Version::Version;

  Ref<Directory> location;  // Of an unpartitioned table.
  Ref<Version> snapshot;    // Of an Iceberg table: the Snapshot that its pointer leads to.
};

}  // namespace lakesim
