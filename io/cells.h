// Words, numbers and sizes as exports and spreadsheets spell them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/units.h"

namespace lakesim {

constexpr std::string_view without_blanks(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

// Files that were joined with `cat` have byte order marks in the middle.
constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

// Whether a cell is empty, or is how a database exports a missing value.
constexpr bool is_null_cell(std::string_view cell) {
  return cell.empty() || cell == "NULL" || cell == "\\N";
}

// Whether `text` holds `part`. Unlike `find`, it stays fast if the part's first letter is common.
bool holds_text(std::string_view text, std::string_view part);

// Undoes the backslash escapes of SQL strings and of databases' tab-separated exports.
std::string without_backslashes(std::string_view text);

// `text` in lower case, without spaces, hyphens and underscores: "Query ID" is "query_id".
std::string folded_name(std::string_view text);

// What is known about a file's decimal mark. Semicolons between fields imply decimal commas.
enum class DecimalMark : std::uint8_t { unknown, comma };

// `text` with a decimal point and no thousands separators. Throws InputError on a number such as
// "1,234" that can be read both ways.
std::string plain_number(std::string_view text, DecimalMark mark);

// A whole number, which may have thousands separators. Throws InputError.
std::int64_t count_in_cell(std::string_view text);

// A whole number of bytes, or a size with a unit. Throws InputError.
Bytes size_in_cell(std::string_view text, DecimalMark mark);

}  // namespace lakesim
