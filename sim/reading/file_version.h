// One version of one file. It has no content: the position of each row is computed from sizes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/units.h"
#include "workloads/table_group.h"

namespace lakesim {

// A Parquet row group or an ORC stripe.
struct Block {
  Bytes offset;
  Bytes length;
  std::int64_t rows = 0;
};

// What is known of a real file, and so need not be estimated.
struct MeasuredFile {
  std::vector<Block> blocks;
  // The lines, header included, that gzip decodes from the input buffers within the listed length.
  std::optional<std::int64_t> gzip_lines;
  bool ends_mid_row = false;  // Its writer stopped in the row that follows the whole ones.
};

struct FileVersion {
  std::uint64_t id = 0;  // Its ETag: differs between any two versions of a file.
  Bytes size;
  std::int64_t rows = 0;
  Bytes row_size;
  const MeasuredFile* measured = nullptr;
};

// The version whose size is nearest to `size` in whole rows.
FileVersion version_of_size(const FileLayout& layout, Bytes size, Bytes row_size, std::uint64_t id);

}  // namespace lakesim
