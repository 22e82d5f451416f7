// One attempt to read one split. The stream is opened on one version and read to its end. On the
// way its GET may break, and be sent again after that version has been replaced.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "sim/measuring/outcome.h"
#include "sim/reading/reader_settings.h"
#include "sim/reading/row_tally.h"

namespace lakesim {

// What stopped a stream. Each has its own option that hides it.
enum class StreamError : std::uint8_t { none, missing, corrupt, malformed };

class SplitStream {
 public:
  // `opened` is what the path holds at that moment. `reader` and `layout` must outlive the stream.
  SplitStream(const ReaderBehaviour& reader, const FileLayout& layout, const FileVersion& listed,
              Split split, const std::optional<FileVersion>& opened);

  // Whether the stream is healthy and has yet to fetch the byte at `offset`.
  bool needs(Bytes offset) const;

  // The GET breaks before `offset` and is sent again, when the path holds `now`. Requires `needs`.
  void resume_at(Bytes offset, const std::optional<FileVersion>& now);

  void read_to_end();

  // The number of the row that it would return next.
  std::int64_t next_row() const { return next_row_; }

  // The rows that it returned before its end or its error.
  const RowTally& rows() const { return rows_; }
  StreamError error() const { return error_; }

  // Whether that error fails the attempt, or the reader's options hide it.
  bool fails() const;

  // What disturbed the stream, whether or not it failed. A split that merely ends before the file
  // does has no cause here.
  Cause cause() const { return cause_; }

 private:
  RowGeometry geometry() const { return {*layout_, version_, reader_->row_group_by}; }
  void find_footer(Bytes listed, Bytes window);
  void stop(StreamError error, Cause cause);
  void give_rows_before(std::int64_t end);
  void give_torn_row(Cause cause);
  void splice_at(Bytes offset, const FileVersion& next);

  const ReaderBehaviour* reader_;
  const FileLayout* layout_;
  Split split_;
  FileVersion version_;
  Bytes limit_{std::numeric_limits<std::int64_t>::max()};  // No byte from here on is fetched.
  std::int64_t next_row_ = 0;                              // Of `version_`.
  RowTally rows_;
  StreamError error_ = StreamError::none;
  Cause cause_ = Cause::none;
};

}  // namespace lakesim
