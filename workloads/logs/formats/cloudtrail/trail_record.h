// One API call, as CloudTrail records it.
#pragma once

#include <string_view>

#include "base/timestamp.h"
#include "io/json_tree.h"

namespace lakesim {

// What a record does not have is empty.
struct TrailRecord {
  Timestamp time{};  // In whole seconds.
  std::string_view name;
  std::string_view id;
  std::string_view arn;  // Of the user or role session that made the call.
  std::string_view address;
  std::string_view user;  // The name of that user or role.
  JsonValue request;
  JsonValue response;
  JsonValue extra;  // `additionalEventData`
};

}  // namespace lakesim
