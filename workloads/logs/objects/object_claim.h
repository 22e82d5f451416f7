// What one row of a bucket's log says about an object. Whether a write is an append, an overwrite
// or a replacement depends on the other rows, so readers leave that to object_events.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/timestamp.h"
#include "base/units.h"

namespace lakesim {

// Only requests that succeeded, and that name no version of the object, are claimed.
enum class ObjectOperation : std::uint8_t {
  put,        // A new version became visible: an upload, a copy or a completed multipart upload.
  remove,     // The key stopped being visible.
  get,        // All or part of the content was read.
  head,       // Only the metadata was read.
  list,       // The first page of a listing. The claim's key is the prefix.
  list_more,  // A later page.
};

// Hadoop's clients list a key or two to learn whether a folder exists. That is no listing of files.
constexpr bool tests_for_folder(std::string_view max_keys) {
  return max_keys == "0" || max_keys == "1" || max_keys == "2";
}

struct ObjectClaim {
  Timestamp time{};
  ObjectOperation operation = ObjectOperation::put;
  std::string_view bucket;     // Empty if the log does not say.
  std::string_view key;        // Not URL-encoded.
  std::optional<Bytes> size;   // Of the whole object, however much of it was read.
  std::string_view requester;  // An ARN, or else an address. Empty if the log does not say.

  // The request's or the version's id, by which a row that was logged twice is recognised.
  std::string_view id;

  bool lists_subfolders = false;  // The listing has no delimiter.
  bool is_newest_first = false;   // Of rows with one time, the log has the latest first.
  bool is_unversioned = false;    // A list of versions lacks whatever this put replaced.
};

}  // namespace lakesim
