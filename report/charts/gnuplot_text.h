// Text as gnuplot string literals in which nothing is a command, macro, substitution or markup.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace lakesim {

// For a file name or a colour, which gnuplot must receive unchanged.
std::string gnuplot_string(std::string_view text);

// For text that the SVG shows. It is shortened to `width` characters.
std::string gnuplot_label(std::string_view text, std::size_t width);

// The same for a tick's label, which gnuplot treats as a printf format.
std::string gnuplot_tick_label(std::string_view text, std::size_t width);

}  // namespace lakesim
