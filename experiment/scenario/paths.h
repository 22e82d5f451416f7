// The paths of the files that a scenario names. They are absolute in memory, and relative to the
// scenario's own folder on disk, so that a stored scenario can be moved together with its logs.
#pragma once

#include <filesystem>
#include <string>

#include "base/config/setting.h"

namespace lakesim {

// Makes the paths to logs and catalogs absolute, taking them as relative to `folder`.
void anchor_paths(Setting& scenario, const std::filesystem::path& folder);

// As anchor_paths, but also resolves links and `..`, so that two paths to one file are equal.
void resolve_paths(Setting& scenario, const std::filesystem::path& folder);

// The scenario as it is stored in `folder`, which need not exist yet.
Setting stored_in(const std::filesystem::path& folder, Setting scenario);

// The relative path from `folder` to an absolute `file`. Standard input, pipes and devices keep
// their names.
std::string path_from(const std::filesystem::path& folder, const std::string& file);

// Leaves out the leading folders that all paths of one swept axis share. That gives labels which
// are the same wherever the files are kept.
void shorten_swept_paths(Setting& axis);

}  // namespace lakesim
