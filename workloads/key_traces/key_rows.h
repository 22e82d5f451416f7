// Finds the columns of a key trace that is a table: by the layout, by the user's `columns`, or by
// the header.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "io/rows.h"
#include "workloads/key_traces/key_layouts.h"
#include "workloads/open_log.h"

namespace lakesim {

struct KeyRows {
  enum Column : std::uint8_t {
    kKey,
    kTime,
    kSize,
    kOp,
    kOpCount,
    kTtl,
    kKeySize,
    kFallbackSize,
    kBlockCount,
    kHost,
    kDisk
  };

  std::unique_ptr<Rows> rows;  // Its cells are indexed by Column.
  std::string time_format;     // What the layout or the time column's name implies, if anything.
};

// Throws InputError if a column is missing, or if the header does not fit the rows.
KeyRows open_key_rows(OpenLog& log, const KeyLayout& layout);

// Whether the user gave any column by its position.
bool has_column_positions(const LogFile& log);

// Whether `line` is a header with one of `names`, which are separated by commas.
bool header_has(std::string_view line, std::string_view names);

}  // namespace lakesim
