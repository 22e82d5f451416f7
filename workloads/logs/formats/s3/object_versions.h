// The output of `aws s3api list-object-versions`: plain JSON, what `--query` makes of it (objects
// with names of the user's choice, or arrays), or `--output text`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/units.h"
#include "io/input.h"
#include "io/timestamp.h"

namespace lakesim {

struct ObjectVersion {
  std::string key;         // Empty if the listing leaves it out.
  std::string version_id;  // Likewise. "null" for an object from before versioning.
  Timestamp time{};
  std::optional<Bytes> size;  // None for a delete marker, or if the listing leaves it out.
  bool is_delete_marker = false;
};

// Streams a listing's versions, in its order.
class ObjectVersions {
 public:
  // `input` must outlive this object.
  explicit ObjectVersions(Input& input);
  ~ObjectVersions();

  // Moves to the next version; false at the end. Throws InputError. After one without a place,
  // which is about the entry at `location()`, the caller may go on.
  bool next();

  const ObjectVersion& current() const;

  // Where the current entry begins.
  const SourceLocation& location() const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

// All of them, oldest first. Throws InputError.
std::vector<ObjectVersion> read_object_versions(Input& input);

}  // namespace lakesim
