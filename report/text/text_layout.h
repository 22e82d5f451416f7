// Text measured in terminal columns, in which some characters take two and some take none.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lakesim {

inline constexpr std::size_t kTerminalWidth = 100;

// Of `text` as `printable` spells it.
std::size_t display_width(std::string_view text);

// `text`, printable, with its middle left out if it is wider than `width`. Requires width >= 4.
std::string shortened(std::string_view text, std::size_t width);

// `text`, printable, broken at spaces, or within a word that is too long. Requires width >= 2.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

// Lines that fit the terminal, each with its ending. The others are indented as far as `lead`.
std::string paragraph(std::string_view text, std::string_view lead = {});

// "a", "a and b", "a, b and c"; past `most` of them, "a, b and 7 more".
std::string in_a_list(std::span<const std::string> items, std::size_t most = 4);

}  // namespace lakesim
