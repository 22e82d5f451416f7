// The requests and versions that all of a run's bucket logs hold, in the order read. They lie
// outside memory.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/spool.h"
#include "workloads/logs/objects/object_claim.h"

namespace lakesim {

// An ObjectClaim with numbers in place of its text. It is spooled as it lies in memory.
struct ObjectEvent {
  Timestamp time{};
  Timestamp listed_at = Timestamp::min();  // For the audit: when the client last listed the key.
  std::uint64_t row = 0;                   // Among all the events, in the order read.
  std::uint64_t key_hash = 0;
  std::int64_t bytes = -1;   // Negative if unknown.
  std::uint32_t target = 0;  // The TargetId of the object's folder. A listing has none.
  std::uint32_t client = 0;  // See ObjectLog::client_name.
  std::uint32_t id = 0;      // A hash; 0 if there is no id.
  std::uint32_t file = 0;    // Only tells files apart.
  std::uint16_t bucket = 0;  // See ObjectLog::bucket_name.
  std::uint8_t format = 0;   // Equal for the events of logs of one format.
  ObjectOperation operation = ObjectOperation::put;
  bool is_commit = false;  // The object is a commit of an Iceberg or Delta table.
  bool lists_subfolders = false;
  bool is_unversioned : 1 = false;
  bool is_newest_first : 1 = false;
  bool repeats_put = false;  // See EventsByKey.

  // Of events with one time, the later has the higher. It is below 2^34.
  std::uint64_t order() const { return is_newest_first ? (std::uint64_t{1} << 34) - 1 - row : row; }

  std::optional<Bytes> size() const {
    return bytes < 0 ? std::nullopt : std::optional(Bytes{bytes});
  }
  bool is_listing() const {
    return operation == ObjectOperation::list || operation == ObjectOperation::list_more;
  }
};

using ObjectVisitor = absl::FunctionRef<void(const ObjectEvent&, std::string_view key)>;

class ObjectLog {
 public:
  // Where a claim comes from, and what its key has been found to be.
  struct Source {
    std::uint32_t file = 0;
    std::string_view format;
    std::uint32_t target = 0;
    bool is_commit = false;
  };

  // Throws InputError if the logs name too many buckets.
  void add(const ObjectClaim& claim, const Source& source);

  bool has_reads() const { return has_reads_; }
  std::int64_t listings() const { return listings_; }

  // If the logs name just one bucket, the events that name none are given that one.
  void each(ObjectVisitor visit) const;

  // Empty if unknown.
  std::string_view bucket_name(std::uint16_t bucket) const { return buckets_[bucket]; }

  // A client is a user, or a role in any of its sessions, because a job's driver lists the files
  // that its executors read. Only clients that write or list have names; the others' are empty.
  std::string_view client_name(std::uint32_t client) const;

 private:
  std::uint16_t number_of_bucket(std::string_view name);
  std::uint8_t number_of_format(std::string_view name);

  Spool spool_;
  std::vector<Word> record_;
  std::uint64_t events_ = 0;
  std::int64_t listings_ = 0;
  bool has_reads_ = false;
  std::vector<std::string> buckets_{""};
  std::uint16_t last_bucket_ = 0;
  std::vector<std::string> formats_;
  absl::flat_hash_map<std::uint32_t, std::string> clients_;
};

}  // namespace lakesim
