// The selection of a logged read that takes no partition.
#pragma once

#include <cstdint>

#include "workloads/selection.h"

namespace lakesim {

// A read with this very selection lists no files, even of a table that has no partitions. Its
// filter matched nothing, or it only asked for the table's metadata, as DESCRIBE does.
inline const Selection& no_partitions() {
  // It passes over more partitions than any table has.
  static const Selection kNone{
      .range = Selection::Range{.back = Drawn<std::int64_t>(std::int64_t{1} << 32)}};
  return kNone;
}

}  // namespace lakesim
