// The output of `aws s3api list-object-versions`: plain JSON, what `--query` makes of it (objects
// with names of the user's choice, or arrays), or `--output text`.
#pragma once

#include <functional>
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

// In the listing's order, one at a time. Throws InputError.
void each_object_version(Input& input, const std::function<void(ObjectVersion&)>& visit);

// All of them, oldest first. Throws InputError.
std::vector<ObjectVersion> read_object_versions(Input& input);

}  // namespace lakesim
