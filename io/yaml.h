// YAML text to a Setting and back.
#pragma once

#include <filesystem>
#include <string>

#include "base/config/setting.h"

namespace lakesim {

// Throws InputError on bad syntax, a repeated key, or a tree past the limits on size and depth.
// Aliases and `<<` merges are expanded. Parts carry `source` and, if `with_lines`, their line.
Setting parse_yaml(const std::string& text, const std::string& source, bool with_lines = true);

Setting read_yaml(const std::filesystem::path& path);

// A document, with short maps and lists on one line.
std::string yaml_document(const Setting& setting);

// One line, as in `{ttl: 15m, capacity: 1GiB}`.
std::string yaml_line(const Setting& setting);

}  // namespace lakesim
