#include "workloads/logs/formats/database_export.h"

#include "io/cells.h"
#include "io/json_input.h"

namespace lakesim {

TabStyle exported_tab_style(Input& input) {
  constexpr std::size_t kBytes = std::size_t{1} << 20;
  if (starts_as_json(input) || input.peek(1).find('\t') == std::string_view::npos) {
    return TabStyle::escaped;  // The file is not separated by tabs.
  }
  const std::string_view opening = input.peek(kBytes);
  for (auto at = opening.find('"', 1); at != std::string_view::npos;
       at = opening.find('"', at + 1)) {
    const std::string_view cell = opening.substr(at + 1);
    const bool follows_tab = opening[at - 1] == '\t';
    if (((follows_tab || opening[at - 1] == '\n') && cell.starts_with('[')) ||
        (follows_tab && (cell.starts_with("select") || cell.starts_with("SELECT")))) {
      return TabStyle::quoted;
    }
  }
  return TabStyle::escaped;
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
