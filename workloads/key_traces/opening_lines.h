// What the first lines of a text file show about its layout: the delimiter, and whether there is a
// header.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"

namespace lakesim {

using Lines = std::span<const std::string_view>;

// The first 20 lines that are not blank. Consumes nothing. Valid until the input's window moves.
std::vector<std::string_view> opening_lines(Input& input);

// The fields of a line. The delimiter ' ' stands for any run of spaces and tabs.
std::vector<std::string> fields_of_line(std::string_view line, char delimiter);

// Appends the words of a line that are separated by spaces and tabs.
void split_at_blanks(std::string_view line, std::vector<std::string_view>& words);

// The delimiter that most of the lines have, if any. Spaces count only if nothing else does.
std::optional<char> delimiter_of(Lines lines);

// Whether a field is written as a number, such as `12`, `-1` or `0.5`.
bool looks_like_number(std::string_view field);

// How many lines come before the data: comments that start with `#`, and a header. A line that is
// shaped like the ones after it is data.
std::size_t count_heading_lines(Lines lines, char delimiter);

// Whether the lines are plainly rows of several fields, rather than one key each.
bool has_several_fields(Lines lines);

}  // namespace lakesim
