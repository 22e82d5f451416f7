// The values that the lake serves. Each is immutable but for the moment when it was superseded,
// which is stamped once, and lives only while a cache, a query or the lake refers to it.
#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/inlined_vector.h>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/units.h"
#include "sim/measuring/outcome.h"
#include "sim/reading/file_version.h"
#include "sim/reading/scan_plan.h"
#include "workloads/selection.h"

namespace lakesim {

// Numbers the keys of one tier densely, in the order that they are first touched.
using LakeKey = std::uint32_t;

template <class T>
using Ref = boost::intrusive_ptr<T>;

struct Version : boost::intrusive_ref_counter<Version, boost::thread_unsafe_counter> {
  explicit Version(Time written) : born(written) {}
  Version(const Version&) = delete;
  Version& operator=(const Version&) = delete;
  virtual ~Version() = default;

  Time superseded_at = kNever;
  Time born;
};

// A table's partition names. A partition's ordinal is its place in the order of creation.
struct Names : Version {
  using Version::Version;

  bool has(std::uint32_t ordinal) const;

  // Replaces `chosen`, which are positions in this list, by the ordinals at those positions.
  void to_ordinals(std::vector<Stretch>& chosen) const;

  absl::InlinedVector<Stretch, 1> ordinals;  // Disjoint and rising.
  std::uint32_t count = 0;
  std::uint32_t next_ordinal = 0;  // Of the first partition to be added after this list.
};

struct File {
  FileVersion version;
  std::int64_t full_rows = 0;  // More than the version holds, if that is an intermediate output.
};

// What reading some listed files came to.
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

// The files in a directory between two writes. A file keeps its index while its name lasts.
struct Listing : Version {
  enum class State : std::uint8_t {
    whole,
    files_missing,  // A write is committing new files one by one.
    half_replaced,  // A write is overwriting the files one by one.
    intermediate,   // The files are a first, partial output.
    deleted,
  };

  // Reading this listing while the directory holds the one born at `against`.
  struct Memo {
    Time against;
    ReadDamage damage;
  };

  using Version::Version;

  // When a file was first added or removed after this listing.
  Time names_changed_at() const { return same_names ? same_names->superseded_at : superseded_at; }

  // When the write began that misleads whoever is served this: all its steps are one incident.
  Time misled_since() const { return state == State::whole ? superseded_at : unfinished_since; }

  State state = State::whole;
  std::uint32_t generation = 0;  // Changes when the files are replaced under new names.
  ScanSize size;

  // The first size.files of these, which later listings that only append share. Null while the
  // directory has never been written; then its files are computed.
  std::shared_ptr<std::vector<File>> files;

  Ref<Version> same_names;  // Shared by listings that differ only by overwrites.
  std::int64_t rows_missing = 0;
  Time unfinished_since{};
  std::unique_ptr<Memo> memo;
};

struct Table;

// What a listing is taken of: a location, under one snapshot if the table has those. As a Version
// it is the value of the partition whose location it is.
struct Directory : Version {
  // What few directories ever need.
  struct Writing {
    std::vector<Ref<Listing>> past;  // Oldest first, as far back as a running query may read.
    Time busy_until{};
  };

  Directory(Time written, Table& owner, LakeKey files_key, RandomKey content_key)
      : Version(written), key(files_key), table(&owner), content(content_key) {}
  ~Directory() override;

  LakeKey key;
  Ref<Listing> current;  // Null until it is first needed.
  Table* table;
  RandomKey content;
  std::unique_ptr<Writing> writing;
};

struct Snapshot : Version {
  struct Files {
    Ref<Directory> location;  // Keeps its key from being reused.
    Ref<Directory> directory;
  };

  using Version::Version;

  RandomKey content;
  bool deleted = false;

  // Ordered, because the order in which directories go decides which keys are reused next.
  absl::btree_map<LakeKey, Files> by_location;
};

struct Schema : Version {
  using Version::Version;

  Ref<Directory> location;  // Of an unpartitioned table.
  Ref<Snapshot> snapshot;   // Of a table that has those.
};

}  // namespace lakesim
