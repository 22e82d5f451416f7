// The parts of lakesim that a program may add to.
#pragma once

#include <vector>

#include "policies/cache.h"
#include "workloads/logs/log_format.h"

namespace lakesim {

struct Registries {
  std::vector<EvictionPolicy> evictions = built_in_evictions();
  LogFormats log_formats = built_in_log_formats();

  // Where two entries have one name, the later takes the place of the earlier. So a program's own
  // policy or format still runs when a new version of lakesim has one of the same name.
  Registries with_one_of_each_name() const;
};

}  // namespace lakesim
