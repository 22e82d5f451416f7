// Where the rows of one version lie, and which of them belong to a split. Every answer is a
// count of rows from the start of the file, and takes constant time unless blocks were measured.
#pragma once

#include <cstdint>

#include "sim/reading/file_version.h"
#include "sim/reading/scan_plan.h"

namespace lakesim {

// Row numbers [first, end).
struct RowRange {
  std::int64_t first = 0;
  std::int64_t end = 0;

  std::int64_t count() const { return end - first; }
};

// Spark's `io.file.buffer.size`: how much compressed input gzip fetches at a time.
inline constexpr Bytes kGzipBuffer{65'536};

constexpr bool is_columnar(FileFormat format) {
  return format == FileFormat::parquet || format == FileFormat::orc;
}
constexpr bool is_splittable(FileFormat format) {
  return format != FileFormat::csv_gzip && format != FileFormat::csv_multiline;
}
// Whether a parser can go on from any byte, so that damage gives a bad row and not an error.
constexpr bool is_plain_text(FileFormat format) {
  return !is_columnar(format) && format != FileFormat::csv_gzip;
}

class RowGeometry {
 public:
  RowGeometry(const FileLayout& layout, const FileVersion& version,
              RowGroupBy row_group_by = RowGroupBy::middle_byte)
      : layout_(layout), version_(version), row_group_by_(row_group_by) {}

  // The rows that belong to a split. Those of neighbouring splits join without gap or overlap.
  RowRange rows_of(Split split) const;

  // The rows that can be decoded from the bytes before `offset`.
  std::int64_t whole_before(Bytes offset) const;

  // Plain text only: the rows that begin at or before `offset`, and where a row begins.
  std::int64_t begun_by(Bytes offset) const;
  Bytes start_of(std::int64_t row) const;

 private:
  // The byte of a block that is compared with an offset, in halves of its length.
  enum class Anchor : std::uint8_t { start, middle, end };

  std::int64_t owned_before(Bytes boundary) const;
  std::int64_t in_blocks_before(Bytes offset, Anchor anchor) const;
  std::int64_t in_gzip_within(Bytes listed) const;

  FileLayout layout_;
  FileVersion version_;
  RowGroupBy row_group_by_;
};

}  // namespace lakesim
