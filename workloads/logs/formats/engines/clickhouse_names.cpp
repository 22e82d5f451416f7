#include "workloads/logs/formats/engines/clickhouse_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "io/cells.h"

namespace lakesim {

std::string unquoted_name(std::string_view name) {
  std::string plain;
  for (std::size_t at = name.find('`'); at != std::string_view::npos; at = name.find('`')) {
    const auto length = quoted_length(name.substr(at));
    if (!length) {
      break;
    }
    plain.append(name.substr(0, at)).append(without_backslashes(name.substr(at + 1, *length - 2)));
    name.remove_prefix(at + *length);
  }
  return plain.append(name);
}

std::string quoted_name(std::string_view name) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '_' || letter == '.';
  };
  if (std::ranges::all_of(name, is_plain) && !is_system_table(name)) {
    return std::string(name);
  }
  return '`' + absl::StrReplaceAll({name.data(), name.size()}, {{"\\", "\\\\"}, {"`", "\\`"}}) +
         '`';
}

bool is_system_table(std::string_view name) {
  constexpr std::array<std::string_view, 7> kDatabases{"_table_function",
                                                       "system",
                                                       "information_schema",
                                                       "INFORMATION_SCHEMA",
                                                       "bh_system",
                                                       "cnch_system",
                                                       "_temporary_and_external_tables"};
  const std::size_t length =
      name.starts_with('`') ? quoted_length(name).value_or(0) : name.find('.');
  if (length == 0 || length >= name.size()) {
    return false;  // It has no database.
  }
  std::string_view database = name.substr(0, length);
  if (name.starts_with('`')) {  // ByConity puts its tenant in front: `1234.cnch_system`.
    database = database.substr(1, length - 2);
    database.remove_prefix(database.rfind('.') + 1);
  }
  return std::ranges::count(kDatabases, database) > 0;
}

std::optional<std::size_t> quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) {
      return at + 1;
    }
  }
  return std::nullopt;
}

}  // namespace lakesim
