// A Delta table's `_delta_log` folder as a write log.
#pragma once

#include <filesystem>
#include <vector>

namespace lakesim {

// The commit files of a `_delta_log` folder, or of the table's folder above it, oldest first. It is
// empty if the path is no such folder.
std::vector<std::filesystem::path> delta_commit_files(const std::filesystem::path& folder);

}  // namespace lakesim
