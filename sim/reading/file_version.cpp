#include "sim/reading/file_version.h"

#include <algorithm>

namespace lakesim {

FileVersion version_of_size(const FileLayout& layout, Bytes size, Bytes row_size,
                            std::uint64_t id) {
  const std::int64_t body = std::max<std::int64_t>(0, size.count - layout.header_size.count);
  const std::int64_t rows = (body + row_size.count / 2) / row_size.count;
  return {.id = id,
          .size = {layout.header_size.count + rows * row_size.count},
          .rows = rows,
          .row_size = row_size};
}

}  // namespace lakesim
