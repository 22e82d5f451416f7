// What a bucket's logs show of one key that is overwritten in place.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "workloads/logs/objects/object_log.h"

namespace lakesim {

struct Hazard {
  // A put overwrites a key that the logs have shown before, even if it was deleted in between: a
  // reader with an old listing finds the new object under the old name either way.
  std::int64_t overwrites = 0;
  std::int64_t after_delete = 0;
  Timestamp first_overwrite{};
  Timestamp last_overwrite{};

  // These four sum to `overwrites`.
  std::int64_t grew = 0;
  std::int64_t shrank = 0;
  std::int64_t same_size = 0;
  std::int64_t size_unknown = 0;

  std::optional<Bytes> smallest;
  std::optional<Bytes> largest;

  // The largest share of a new version that lay past the end of the version before it.
  double largest_tail_share = 0;

  // A read is a GET. It raced if it met a longer object than its client had last listed.
  std::int64_t reads = 0;
  std::int64_t raced_reads = 0;
  std::int64_t unjudged_reads = 0;  // The logs lack the listing, a size, or the order of events.
  Timestamp last_race{};

  // As ObjectEvent numbers them.
  std::uint32_t last_writer = 0;
  std::uint32_t last_raced_reader = 0;
  std::uint16_t bucket = 0;

  bool has_sizes() const { return size_unknown < overwrites; }
};

// Follows the versions of one key, and judges each read against them.
class KeyAudit {
 public:
  // The events of one object, as EventsByKey visits them. Reads have their `listed_at`.
  void add(const ObjectEvent& event);

  // Whether a list of versions holds only this key's last put, and no other log knows of the key.
  bool hides_overwrites() const { return is_unversioned_; }

  // Sums the key up, and gets ready for the next.
  Hazard finish();

 private:
  struct Version {
    Timestamp since;  // In whole seconds. The minimum, if it is older than the logs.
    std::optional<Bytes> size;
    bool exists = true;  // False for the time after a delete.
  };
  enum class Verdict : std::uint8_t { whole, raced, unknown };

  void note_size(const ObjectEvent& event);
  Verdict judge(const ObjectEvent& read) const;
  void count_overwrite(const Version& before, const Version& after);

  std::vector<Version> versions_;
  Hazard hazard_;
  bool is_unversioned_ = false;
};

}  // namespace lakesim
