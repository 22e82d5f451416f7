// How a read ends, and why.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lakesim {

// Where several apply, the greatest does.
enum class Outcome : std::uint8_t { correct, stale, short_read, mixed, failed };
constexpr std::array<std::string_view, 5> names_of(Outcome /*any*/) {
  return {"correct", "stale", "short", "mixed", "failed"};
}

enum class Cause : std::uint8_t {
  none,
  stale_length,      // The listed length was not that of the version opened.
  mixed_versions,    // Tasks opened different versions of one file.
  resumed_get,       // An interrupted GET went on in a new version.
  unfinished_write,  // The listing or the read caught a write half done.
  deleted_file,      // A listed file, or the location, was gone.
  change_detected,   // The reader saw that the file had changed, and gave up or skipped it.
  stale_metadata,    // A schema, a list of names, a location or a listing was out of date.
  call_failed,       // The metastore or the object store did not answer.
  not_found,         // The metastore, or the cache of it, lacked a table or a listed partition.
  cleaned_up,        // A file that an old snapshot needs had been deleted.
  reused_path,       // A cached metadata file was that of an earlier table at the same path.
};
constexpr std::array<std::string_view, 12> names_of(Cause /*any*/) {
  return {"none",         "stale_length",    "mixed_versions", "resumed_get", "unfinished_write",
          "deleted_file", "change_detected", "stale_metadata", "call_failed", "not_found",
          "cleaned_up",   "reused_path"};
}

}  // namespace lakesim
