#include "workloads/logs/formats/database_export.h"

#include <algorithm>
#include <array>

#include "io/cells.h"

namespace lakesim {

TabStyle exported_tab_style(Input& input) {
  constexpr std::size_t kBytes = std::size_t{1} << 20;
  constexpr std::array<std::string_view, 4> kQuotedCells{"\t\"[", "\n\"[", "\t\"select",
                                                         "\t\"SELECT"};
  const std::string_view opening = input.peek(kBytes);
  const auto is_found = [&](std::string_view start) {
    return opening.find(start) != std::string_view::npos;
  };
  return std::ranges::any_of(kQuotedCells, is_found) ? TabStyle::quoted : TabStyle::escaped;
}

std::string_view exported_text(std::string_view cell, std::string& storage) {
  constexpr auto kNowhere = std::string_view::npos;
  if (is_null_cell(cell)) {
    return {};
  }
  std::size_t at = cell.find('\\');
  if (at == kNowhere || cell.find('\n') != kNowhere) {
    return cell;
  }
  for (; at != kNowhere; at = cell.find('\\', at + 2)) {
    if (cell.substr(at + 1, 1).find_first_of("\\nt0") == kNowhere) {
      return cell;
    }
  }
  storage = without_backslashes(cell);
  return storage;
}

}  // namespace lakesim
