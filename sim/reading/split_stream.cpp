#include "sim/reading/split_stream.h"

#include <algorithm>

namespace lakesim {

SplitStream::SplitStream(const ReaderBehaviour& reader, const FileLayout& layout,
                         const FileVersion& listed, Split split,
                         const std::optional<FileVersion>& opened)
    : reader_(&reader), layout_(&layout), split_(split) {
  if (!opened) {
    stop(StreamError::missing, Cause::deleted_file);
    return;
  }
  version_ = *opened;
  if (reader.read_gzip_whole && layout.format == FileFormat::csv_gzip && split.end > Bytes{}) {
    split_.end = limit_;
  }
  next_row_ = geometry().rows_of(split).first;
  if (reader.read_limit != ReadLimit::end_of_file) {
    limit_ = reader.read_limit == ReadLimit::listed_length ? listed.size : opened->size;
  }
  const auto window = reader.footer_window(layout.format, listed.size);
  const bool misses_footer = reader.read_limit == ReadLimit::listed_length &&
                             is_columnar(layout.format) && opened->size != listed.size &&
                             listed.size > Bytes{};
  const bool starts_past_end = reader.fail_past_end && is_plain_text(layout.format) &&
                               split.begin > Bytes{} && split.begin >= opened->size;
  if (reader.pins_listed(ChangeDetection::etag) && opened->id != listed.id) {
    stop(StreamError::corrupt, Cause::change_detected);
  } else if (misses_footer || starts_past_end) {
    stop(StreamError::corrupt, Cause::stale_length);
  } else if (window && listed.size > Bytes{}) {
    find_footer(listed.size, *window);
  }
}

// The reader fetches the `window` bytes before the listed length, and expects the file to end
// there.
void SplitStream::find_footer(Bytes listed, Bytes window) {
  const bool ends_before_window = version_.size.count <= listed.count - window.count;
  if (ends_before_window && layout_->format == FileFormat::orc) {
    split_ = {};  // No bytes come back, and an ORC file of no bytes is valid and has no rows.
  } else if (ends_before_window || version_.size > listed) {
    stop(StreamError::corrupt, Cause::stale_length);
  }
}

bool SplitStream::needs(Bytes offset) const {
  const bool ignores_split = layout_->format == FileFormat::csv_multiline;
  return error_ == StreamError::none && offset < std::min(limit_, version_.size) &&
         (offset < split_.end || ignores_split);
}

void SplitStream::resume_at(Bytes offset, const std::optional<FileVersion>& now) {
  if (reader_->change_detection == ChangeDetection::version_id || (now && now->id == version_.id)) {
    return;
  }
  give_rows_before(geometry().whole_before(offset));
  if (!now) {
    stop(StreamError::missing, Cause::deleted_file);
  } else if (reader_->change_detection == ChangeDetection::etag) {
    stop(StreamError::corrupt, Cause::change_detected);
  } else if (!is_plain_text(layout_->format)) {
    stop(StreamError::corrupt, Cause::resumed_get);
  } else {
    splice_at(offset, *now);
  }
}

// The line in progress runs on to the next line ending of the new version.
void SplitStream::splice_at(Bytes offset, const FileVersion& next) {
  const Bytes line_start = geometry().start_of(next_row_);
  version_ = next;
  cause_ = Cause::resumed_get;
  const RowGeometry lines = geometry();
  const std::int64_t passed = lines.whole_before(offset);
  const bool next_is_between_rows = offset >= next.size || lines.start_of(passed) == offset;
  if (offset == line_start && next_is_between_rows) {
    next_row_ = passed;
    return;
  }
  next_row_ = lines.begun_by(offset);
  // Before that, the stream is in the header or in a line that is already accounted for.
  if (offset >= line_start) {
    give_torn_row(Cause::resumed_get);
  }
}

void SplitStream::read_to_end() {
  if (error_ != StreamError::none) {
    return;
  }
  const RowGeometry lines = geometry();
  const std::int64_t owned = lines.rows_of(split_).end;
  const bool is_cut = limit_ < version_.size && split_.end > Bytes{};
  if (!is_cut || is_columnar(layout_->format)) {
    give_rows_before(owned);
    const Bytes tail = lines.start_of(version_.rows);
    if (version_.measured != nullptr && version_.measured->ends_mid_row && tail <= split_.end &&
        (tail > split_.begin || split_.begin == Bytes{})) {
      give_torn_row(Cause::unfinished_write);
    }
    return;
  }

  const std::int64_t whole = lines.whole_before(limit_);
  const bool owns_cut_row = next_row_ <= whole && whole < owned;
  const Cause cause = cause_ == Cause::none ? Cause::stale_length : cause_;
  if (layout_->format == FileFormat::csv_gzip) {
    rows_.add(version_.id, {next_row_, whole});
    stop(StreamError::corrupt, cause);
    return;
  }
  give_rows_before(whole);
  if (owns_cut_row && lines.start_of(whole) < limit_) {
    give_torn_row(cause);
  }
}

bool SplitStream::fails() const {
  return error_ == StreamError::malformed ||
         (error_ == StreamError::missing && !reader_->ignore_missing_files) ||
         (error_ == StreamError::corrupt && !reader_->ignore_corrupt_files);
}

void SplitStream::stop(StreamError error, Cause cause) {
  error_ = error;
  cause_ = cause;
}

void SplitStream::give_rows_before(std::int64_t end) {
  end = std::min(end, geometry().rows_of(split_).end);
  rows_.add(version_.id, {next_row_, end});
  next_row_ = std::max(next_row_, end);
}

void SplitStream::give_torn_row(Cause cause) {
  cause_ = cause;
  if (reader_->parser_mode == ParserMode::permissive) {
    rows_.add_torn();
  } else if (reader_->parser_mode == ParserMode::failfast) {
    error_ = StreamError::malformed;
  }
}

}  // namespace lakesim
