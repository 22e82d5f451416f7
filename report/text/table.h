// A table of text for people, which the terminal and the page each lay out in their own way.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace lakesim {

struct TextTable {
  struct Field {
    // NOLINTBEGIN(google-explicit-constructor): rows are written as lists of strings.
    Field(std::string text, std::string detail = {})
        : text(std::move(text)), detail(std::move(detail)) {}
    Field(const char* text) : text(text) {}
    // NOLINTEND(google-explicit-constructor)

    std::string text;

    // Only the page shows these.
    std::string detail;  // Small print under the text.
    std::string colour;  // Of a mark before the text, as "#rrggbb".
    bool strong = false;
  };

  std::vector<std::string> headings;

  // How many of the first columns name the row. They are set to the left, and the rest, being
  // figures, to the right.
  std::size_t labels = 1;

  // The last field of a row that has too few runs across the remaining columns.
  std::vector<std::vector<Field>> rows;
};

// How wide the table would be with nothing shortened or moved down.
std::size_t plain_width(const TextTable& table);

// Never wider than kTerminalWidth, whatever the text holds. Headings wrap, long labels are
// shortened, and columns that still do not fit go on in another table beneath.
std::string plain_table(const TextTable& table);

}  // namespace lakesim
