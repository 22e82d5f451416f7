// The rows of real CSV or JSON Lines text, counted as Spark counts them: a line ends in LF, CRLF
// or CR, even inside quotes, and a blank one is no row. One pass, in constant memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "base/units.h"
#include "io/input.h"

namespace lakesim {

// What a job returned.
struct ReturnedRows {
  std::int64_t count = 0;
  std::optional<std::uint64_t> fingerprint;  // A hash of their text that ignores their order.
};

// Where a read of some number of rows ends in the complete object.
struct ObjectSurvey {
  Bytes size;
  std::optional<Bytes> compressed_size;  // If the file was compressed.
  std::int64_t rows = 0;

  // The offsets of the last returned row, the row before it and the two rows after it. A row that
  // would come before the first has offset 0, and one that would come after the last has `size`.
  Bytes previous_row;
  Bytes last_row;
  Bytes next_row;
  Bytes row_after_next;

  std::uint64_t fingerprint = 0;  // Of the rows up to the last returned.
};

class ObjectText {
 public:
  // Reads as far as the header. Throws InputError if the file is not such text.
  ObjectText(const std::filesystem::path& path, bool has_header);

  // The rows in a job's output: a file, or a folder of part files. A first line that repeats the
  // object's header is not one.
  ReturnedRows rows_in_output(const std::filesystem::path& output) const;

  // Reads the rest. Call once.
  ObjectSurvey survey(std::int64_t rows_returned);

 private:
  std::filesystem::path path_;
  Input input_;
  std::int64_t offset_ = 0;
  std::optional<std::string> header_;
};

}  // namespace lakesim
