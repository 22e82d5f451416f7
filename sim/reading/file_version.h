// One version of one file. Rows are arithmetic: no bytes exist.
#pragma once

#include <cstdint>

#include "base/units.h"
#include "workloads/table_group.h"

namespace lakesim {

struct FileVersion {
  std::uint64_t id = 0;  // Its ETag: differs between any two versions of a file.
  Bytes size;
  std::int64_t rows = 0;
  Bytes row_size;
};

// The version whose size is nearest to `size` in whole rows.
FileVersion version_of_size(const FileLayout& layout, Bytes size, Bytes row_size, std::uint64_t id);

}  // namespace lakesim
