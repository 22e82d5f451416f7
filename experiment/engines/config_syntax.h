// Splits an engine's settings file into names and values. The file may hold secrets, so no message
// from here quotes any of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/engines/engine.h"

namespace lakesim {

struct ConfigEntry {
  std::string name;
  std::optional<std::string> value;  // Nothing for a word of SQL that is not assigned to.
  long line = 0;
};

// If a name is repeated, its last entry is the one that counts. Throws InputError, naming `file`.
//
// `java_properties` is the format of java.util.Properties. `sql` finds every `name = value`, bare
// or quoted, and every `<name>value</name>`, so it reads catalog statements, a SETTINGS clause, a
// parameter group and fe.conf alike, even in one file. A file that starts with CREATE is always
// SQL.
std::vector<ConfigEntry> config_entries(std::string_view text, ConfigSyntax syntax,
                                        const std::string& file);

}  // namespace lakesim
