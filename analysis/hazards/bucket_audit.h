// Audits a bucket for short reads: which keys are overwritten in place, and which reads raced.
// docs/hazards.md has the rules.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <string_view>

#include "analysis/hazards/hazard.h"

namespace lakesim {

struct HazardTotals {
  std::int64_t written_keys = 0;
  std::int64_t unversioned_keys = 0;  // See KeyAudit::hides_overwrites.

  // The rest is of the keys that are overwritten.
  std::int64_t keys = 0;
  std::int64_t keys_that_grew = 0;
  std::int64_t keys_that_raced = 0;
  std::int64_t overwrites = 0;
  std::int64_t size_unknown = 0;
  std::int64_t reads = 0;
  std::int64_t raced_reads = 0;
  std::int64_t unjudged_reads = 0;
};

// Visits each key that is overwritten in place, worst first: by raced reads, then by overwrites
// that made it longer or may have, and then by how much longer. The keys are sorted outside memory.
HazardTotals audit_bucket(const ObjectLog& log,
                          absl::FunctionRef<void(const Hazard&, std::string_view key)> visit);

}  // namespace lakesim
