// Names of tables as ClickHouse, ByConity and ByteHouse log them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace lakesim {

// "`odd-db`.t" as "odd-db.t".
std::string unquoted_name(std::string_view name);

// The way back, for a name that needs it or that could be taken for a system table's.
std::string quoted_name(std::string_view name);

// Whether a logged name is of a system table or a table function.
bool is_system_table(std::string_view name);

// The length of the quoted text that `text` starts with, quotes included; nothing if it is not
// closed. A backslash protects the next character.
std::optional<std::size_t> quoted_length(std::string_view text);

}  // namespace lakesim
