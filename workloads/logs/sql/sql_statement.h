// What a logged SQL statement writes. Only its opening words are read: engines log the tables that
// a statement reads, but not always which of them it changes, or how.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/write_style.h"

namespace lakesim {

struct SqlStatement {
  std::string verb;               // The first word, in capitals.
  std::vector<std::string> name;  // The parts of the name of the table that it creates or changes.
  std::optional<Action> action;   // None if it changes no table that exists.
  std::string partition;          // As `2024-03-01` or `dt=2024-03-01/r=eu`, if it names one.

  // `database.table`, with `usual_database` if it names none. Empty if it names no table.
  std::string table(std::string_view usual_database) const;
};

SqlStatement read_statement(std::string_view sql);

// "`odd-db`.t" as "odd-db.t".
std::string unquoted_name(std::string_view name);

// The way back, for a name that needs it or that could be taken for a system table's.
std::string quoted_name(std::string_view name);

// Whether a name, as ClickHouse logs it, is of a system table or a table function.
bool is_system_table(std::string_view name);

// The length of the quoted text that `text` starts with, quotes included; nothing if it is not
// closed. A backslash protects the next character.
std::optional<std::size_t> quoted_length(std::string_view text);

}  // namespace lakesim
