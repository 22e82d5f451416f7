// The layouts of key traces that are tables of text. Each published layout is one row of data in
// key_layouts.cpp, and one reader serves them all.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "policies/cache.h"
#include "workloads/key_traces/opening_lines.h"

namespace lakesim {

struct KeyLayout {
  std::string_view name;  // The value of `format`.

  // A layout with a header is recognised by these column names, separated by commas.
  std::string_view header;

  // A layout without a header has a fixed delimiter, and is recognised by the pattern of its rows.
  // Each letter stands for a field: `n` a number, `o` an operation, `r` one that starts with
  // "REST.", `u` a URL, and `t` any text. `*` allows further fields.
  char delimiter = 0;
  std::string_view pattern;
  std::string_view file_ending;  // Required as well, where other layouts have the same pattern.

  // Each column is a position from 1, or names separated by commas, of which the first that the
  // file has is taken. It is empty if the layout has no such column.
  std::string_view key;
  std::string_view time;
  std::string_view size;
  std::string_view op;
  std::string_view op_count;
  std::string_view ttl;
  std::string_view key_size;       // Added to the size.
  std::string_view fallback_size;  // Used where the size is missing or negative.
  std::string_view block_count;    // The row asks for this many consecutive keys.
  std::string_view host;           // This and the disk are part of the key.
  std::string_view disk;

  std::string_view time_format;
  bool keys_hold_delimiter = false;  // Then the key takes up any fields beyond the pattern.
};

// The first is `keys_csv`, for any table with a column of keys.
std::span<const KeyLayout> key_layouts();

// Whether the data among the lines fits the layout's pattern.
bool fits_pattern(const KeyLayout& layout, Lines lines);

// What a word in the `op` column does, in any case; nothing if the word is unknown.
std::optional<KeyOperation> key_operation_named(std::string_view word);

}  // namespace lakesim
