#include "workloads/logs/formats/engines/clickhouse_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "io/cells.h"
#include "workloads/logs/formats/engines/clickhouse_names.h"

namespace lakesim {

std::span<const std::string_view> ClickHouseValues::parse(std::string_view cell) {
  items_.clear();
  if (is_null_cell(cell)) {
    return items_;
  }
  const bool is_map = cell.starts_with('{') && cell.ends_with('}');
  if (!is_map && !(cell.starts_with('[') && cell.ends_with(']'))) {
    throw InputError(fmt::format("{} is not an array or map such as ['a','b']", quote(cell)));
  }
  if (without_blanks(cell.substr(1)).starts_with('"')) {
    for (const JsonPart& part : json_.parse(cell)) {
      if (is_map) {
        items_.push_back(part.name);
      }
      items_.push_back(part.text);
    }
  } else {
    parse_literal(cell);
  }
  if (is_map && items_.size() % 2 != 0) {
    throw InputError(fmt::format("{} has a key without a value", quote(cell)));
  }
  return items_;
}

void ClickHouseValues::parse_literal(std::string_view cell) {
  unescaped_.clear();
  const std::string_view separators = cell.starts_with('{') ? ",:" : ",";
  for (std::string_view rest = without_blanks(cell.substr(1, cell.size() - 2)); !rest.empty();) {
    std::size_t length = 0;
    if (rest.starts_with('\'')) {
      const auto quoted = quoted_length(rest);
      if (!quoted) {
        throw InputError(fmt::format("{} has a quote that is never closed", quote(cell)));
      }
      length = *quoted;
      const std::string_view item = rest.substr(1, length - 2);
      const bool plain = item.find('\\') == std::string_view::npos;
      items_.push_back(
          plain ? item : std::string_view(unescaped_.emplace_back(without_backslashes(item))));
    } else {
      length = std::min(rest.find_first_of(separators), rest.size());
      items_.push_back(without_blanks(rest.substr(0, length)));
    }
    rest = without_blanks(rest.substr(length));
    if (!rest.empty() && separators.find(rest.front()) == std::string_view::npos) {
      throw InputError(fmt::format("{} has text after a closing quote", quote(cell)));
    }
    rest = rest.empty() ? rest : without_blanks(rest.substr(1));
  }
}

}  // namespace lakesim
