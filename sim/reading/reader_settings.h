// How an engine reads the files that it has listed.
#pragma once

#include <cstdint>
#include <optional>

#include "base/keys.h"

namespace lakesim {

struct ReaderSettings {
  // Split planning.
  std::int64_t parallelism = 8;
  std::optional<std::int64_t> task_slots;
  Bytes max_split_size{128 << 20};
  Bytes open_cost{4 << 20};

  // Each action reads the whole plan again, `action_gap` after the last one ended.
  std::int64_t actions = 1;
  Duration action_gap{};

  // Remedies.
  bool wait_for_marker = false;  // A listing waits until no write is under way in its location.
  bool staging_copy = false;
  bool recheck_length = false;

  void declare(Keys& keys);

  // Whether `staging_copy` or `recheck_length` costs a request for each file.
  bool asks_for_each_file() const { return staging_copy || recheck_length; }
};

}  // namespace lakesim
