// CSV in and out, as RFC 4180 defines it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "io/input.h"

namespace lakesim {

// A fault in one record, after which the rest of the file can still be read.
class MalformedRecord : public InputError {
 public:
  using InputError::InputError;
};

// Streams the records of a file. Lines may end in LF, CRLF or CR. Blank lines are passed over,
// and spaces around a field are dropped.
class CsvReader {
 public:
  // `input` must outlive the reader. Without `quoting`, a double quote is an ordinary character,
  // as in tab-separated exports of databases.
  explicit CsvReader(Input& input, char delimiter = ',', bool quoting = true);

  // Moves to the next record; false at the end. On a malformed record it throws MalformedRecord,
  // having passed over that record's first line, so that the caller may go on.
  bool next();

  // Valid until the next call of `next`.
  std::span<const std::string_view> fields() const { return fields_; }

  // Where the current record begins.
  const SourceLocation& location() const { return location_; }

  // False for a last record that no line ending follows.
  bool ended_its_line() const { return ended_its_line_; }

  // Adds lines that the caller consumed from the input itself to the line number.
  void count_lines(long lines) { next_line_ += lines; }

 private:
  std::size_t split_plain_text(std::string_view window);
  bool take_plain_line();
  bool take_any_record();
  void unquote_fields();

  Input* input_;
  char delimiter_;
  bool quoting_;
  std::vector<std::string_view> fields_;
  bool has_spaces_ = false;  // Whether any of the plain fields does.
  std::string unquoted_;
  SourceLocation location_;
  long next_line_;
  bool ended_its_line_ = true;
};

// One record with its line ending.
std::string csv_record(std::span<const std::string> fields);

// Escapes a user's text so that a spreadsheet does not run it as a formula, and undoes that.
std::string spreadsheet_text(std::string_view text);
std::string_view from_spreadsheet_text(std::string_view cell);

}  // namespace lakesim
