#include "sim/reading/row_geometry.h"

#include <algorithm>
#include <cmath>

namespace lakesim {
namespace {

// The rows in `part` of `whole` bytes, were they spread evenly.
double rows_in_part(std::int64_t rows, std::int64_t part, std::int64_t whole) {
  return static_cast<double>(rows) * static_cast<double>(part) / static_cast<double>(whole);
}

// A line fitted to the measured files, which have three columns. Wider tables have longer footers.
std::int64_t footer_estimate(FileFormat format, std::int64_t body, std::int64_t block_size) {
  const std::int64_t blocks = body / block_size + 1;
  const std::int64_t fitted =
      format == FileFormat::parquet ? 400 + 520 * blocks : 660 + 330 * blocks;
  return std::min(fitted, std::min(body, block_size) / 4);
}

}  // namespace

RowRange RowGeometry::rows_of(Split split) const {
  return {owned_before(split.begin), owned_before(split.end)};
}

std::int64_t RowGeometry::owned_before(Bytes boundary) const {
  if (boundary == Bytes{}) {
    return 0;
  }
  if (boundary >= version_.size) {
    return version_.rows;
  }
  switch (layout_.format) {
    case FileFormat::csv:
    case FileFormat::json:
      // Hadoop's line reader: a line that begins exactly at a split's end still belongs to it.
      return begun_by(boundary);
    case FileFormat::csv_gzip:
      return in_gzip_within(boundary);
    case FileFormat::parquet:
      return in_blocks_before(
          boundary, row_group_by_ == RowGroupBy::middle_byte ? Anchor::middle : Anchor::start);
    case FileFormat::orc:
      return in_blocks_before(boundary, Anchor::start);
    case FileFormat::csv_multiline:
      break;
  }
  return version_.rows;
}

std::int64_t RowGeometry::whole_before(Bytes offset) const {
  if (offset >= version_.size) {
    return version_.rows;
  }
  if (is_columnar(layout_.format)) {
    return in_blocks_before({offset.count + 1}, Anchor::end);
  }
  if (layout_.format == FileFormat::csv_gzip) {
    return static_cast<std::int64_t>(
        rows_in_part(version_.rows, offset.count, version_.size.count));
  }
  return std::clamp<std::int64_t>(
      (offset.count - layout_.header_size.count) / version_.row_size.count, 0, version_.rows);
}

std::int64_t RowGeometry::begun_by(Bytes offset) const {
  const std::int64_t past_header = offset.count - layout_.header_size.count;
  return past_header < 0 ? 0 : std::min(version_.rows, past_header / version_.row_size.count + 1);
}

Bytes RowGeometry::start_of(std::int64_t row) const {
  return {layout_.header_size.count + row * version_.row_size.count};
}

// Spark fetches gzip a buffer at a time. Once a buffer ends past the listed length, it finishes the
// current line and stops.
std::int64_t RowGeometry::in_gzip_within(Bytes listed) const {
  const Bytes fetched{listed.count - listed.count % kGzipBuffer.count};
  const std::int64_t header_lines = layout_.header_size > Bytes{} ? 1 : 0;
  std::int64_t lines = fetched == Bytes{} ? 0 : header_lines + whole_before(fetched);
  if (version_.measured != nullptr) {
    lines = version_.measured->gzip_lines.value_or(lines);
  }
  return std::min(version_.rows, lines + 1 - header_lines);
}

std::int64_t RowGeometry::in_blocks_before(Bytes offset, Anchor anchor) const {
  const auto into = [&](std::int64_t length) { return length * static_cast<int>(anchor) / 2; };
  if (version_.measured != nullptr && !version_.measured->blocks.empty()) {
    std::int64_t rows = 0;
    for (const Block& block : version_.measured->blocks) {
      rows += block.offset.count + into(block.length.count) < offset.count ? block.rows : 0;
    }
    return rows;
  }
  if (version_.rows == 0) {
    return 0;
  }

  // Blocks of `block_size` follow the magic number, PAR1 or ORC. The last ends at the footer.
  const std::int64_t magic = layout_.format == FileFormat::parquet ? 4 : 3;
  const std::int64_t reach = offset.count - magic - layout_.header_size.count;
  const std::int64_t body = version_.size.count - layout_.header_size.count;
  const std::int64_t each = layout_.block_size.count;
  const std::int64_t blocks_end = body - footer_estimate(layout_.format, body, each);
  const std::int64_t last_start = (blocks_end - 1) / each * each;
  if (last_start + into(blocks_end - last_start) < reach) {
    return version_.rows;
  }
  const std::int64_t blocks = std::max<std::int64_t>(0, reach - into(each) + each - 1) / each;
  return std::llround(rows_in_part(version_.rows, std::min(blocks * each, last_start), body));
}

}  // namespace lakesim
