// The rows of a file with named columns, as people save it.
//
// It may be JSON objects, or text separated by commas, semicolons, tabs or bars. The header is the
// first of the opening lines that has the required columns, so titles above it do no harm. Names
// match whatever their case, spaces, hyphens and underscores. Other columns are ignored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "io/cells.h"
#include "io/input.h"

namespace lakesim {

struct WantedColumn {
  std::vector<std::string> names;  // The first of these that the file has is taken.
  bool required = false;
};

// The column that the user named, which is then required; or else the usual one.
inline WantedColumn named_or(const std::optional<std::string>& name, WantedColumn usual) {
  return name ? WantedColumn{{*name}, true} : std::move(usual);
}

// How a tab-separated file protects special characters.
enum class TabStyle : std::uint8_t {
  quoted,   // As a spreadsheet does.
  escaped,  // With backslashes, as databases do. The cells keep them.
};

class Rows {
 public:
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  virtual ~Rows() = default;

  // Moves to the next row; false at the end. After a MalformedRecord, but after no other error, the
  // caller may go on.
  virtual bool next() = 0;

  // The current row's cell in one of the wanted columns; empty if it has none. A JSON array or
  // object is its text. Valid until `next`.
  std::string_view operator[](std::size_t column) const { return cells_[column]; }

  // How many columns are wanted.
  std::size_t columns() const { return cells_.size(); }

  // Whether the header has the column. Of JSON: whether any row so far has had it.
  bool has(std::size_t column) const { return present_[column] != 0; }

  // Where the current row begins.
  virtual const SourceLocation& location() const = 0;

  // 0 for JSON.
  char delimiter() const { return delimiter_; }
  DecimalMark decimal_mark() const {
    return delimiter_ == ';' ? DecimalMark::comma : DecimalMark::unknown;
  }

  // Titles and repeated headers that were passed over so far.
  std::int64_t headings() const { return headings_; }

 protected:
  Rows(std::size_t columns, char delimiter)
      : own_cells_(columns), own_present_(columns), delimiter_(delimiter) {}

  // Points `cells_` and `present_` back at the usual arrays. `has` keeps its answers.
  void use_own_arrays() {
    own_present_ = std::vector(present_.begin(), present_.end());
    present_ = own_present_;
    cells_ = own_cells_;
  }

 private:
  std::vector<std::string_view> own_cells_;
  std::vector<std::uint8_t> own_present_;

 protected:
  // A reader fills these in, or points them at arrays of its own.
  std::span<std::string_view> cells_ = own_cells_;
  std::span<std::uint8_t> present_ = own_present_;

  char delimiter_;
  std::int64_t headings_ = 0;
};

// The lists of names that a file's opening could have for a header, or that its first JSON objects
// have. They are found once, so that many formats can be tried at little cost.
class OpeningColumns {
 public:
  // Consumes nothing.
  explicit OpeningColumns(Input& input);

  // Whether one of the lists has the required columns.
  bool has(std::span<const WantedColumn> wanted) const;

 private:
  void read_first_objects(Input& input);
  void add(std::vector<std::string> names);

  std::vector<std::vector<std::string>> lists_;  // Of folded names.
};

inline bool has_columns(Input& input, std::span<const WantedColumn> wanted) {
  return OpeningColumns(input).has(wanted);
}

// `input` must outlive the result. Throws InputError if a header lacks a required column.
std::unique_ptr<Rows> open_rows(Input& input, std::span<const WantedColumn> wanted,
                                TabStyle tabs = TabStyle::quoted);

}  // namespace lakesim
