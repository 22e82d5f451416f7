// The parts of lakesim that a program may add to.
#pragma once

#include <vector>

#include "policies/cache.h"
#include "workloads/logs/log_format.h"

namespace lakesim {

struct Registries {
  std::vector<EvictionPolicy> evictions = built_in_evictions();
  LogFormats log_formats = built_in_log_formats();
};

}  // namespace lakesim
