// The conditions that a statement puts on the rows of one table, in a compact encoding.
//
// A reader cannot know which columns a table is partitioned by, for a later log may be the first to
// say. So it hands over the conditions on all columns, and a PartitionFilter is made of them once
// all logs are read.
//
// A filter is a sequence of conditions that must all hold, so the empty one passes every row.
// A condition is one of:
// - `all_of` or `any_of`, then conditions, then `end`;
// - `always`;
// - a test, then a column's name in lower case, then kBeforeValue and a value for each value that
//   the test takes, then `end`.
#pragma once

#include <algorithm>
#include <string_view>

namespace lakesim {

using RowFilter = std::string_view;

enum class FilterOp : char {
  all_of = '&',
  any_of = '|',
  end = '\x1e',
  always = 'T',  // It concerns another table.

  // The tests:
  in = '=',
  not_in = '!',
  less = '<',
  at_most = '[',
  greater = '>',
  at_least = ']',
  starts_with = '%',
  is_null = '0',
  is_not_null = '1',
  computed = 'f',  // A test of an expression of the column, or one against a sub-query.
  unknown = '?',   // A test against a value that was not understood. With no name: of any column.
};

inline constexpr char kBeforeValue = '\x1f';

// The filter of a table whose statement could not be followed.
inline constexpr RowFilter kUnknownFilter = "?\x1e";

// Whether a name or value is free of the characters that separate them.
inline bool fits_in_filter(std::string_view text) {
  return std::ranges::none_of(text, [](char letter) {
    return letter == kBeforeValue || letter == static_cast<char>(FilterOp::end);
  });
}

// One element of a filter: a test, `always`, or the start or end of a group.
struct FilterElement {
  FilterOp op;
  std::string_view column;
  std::string_view values;  // Each follows kBeforeValue.
  std::string_view text;    // The whole element.

  bool is_test() const { return text.size() > 1; }

  // Removes the first of the values, and returns it. Requires that there is one.
  std::string_view take_value() {
    const std::string_view value = values.substr(1, values.find(kBeforeValue, 1) - 1);
    values.remove_prefix(value.size() + 1);
    return value;
  }
};

// Removes the first element of a filter that is not empty, and returns it.
inline FilterElement take_filter_element(RowFilter& filter) {
  using enum FilterOp;
  const auto op = static_cast<FilterOp>(filter[0]);
  const bool is_test = op != all_of && op != any_of && op != end && op != always;
  const std::string_view text =
      filter.substr(0, is_test ? filter.find(static_cast<char>(end)) + 1 : 1);
  const std::string_view inside = is_test ? text.substr(1, text.size() - 2) : "";
  const std::string_view column = inside.substr(0, inside.find(kBeforeValue));
  filter.remove_prefix(text.size());
  return {op, column, inside.substr(column.size()), text};
}

}  // namespace lakesim
