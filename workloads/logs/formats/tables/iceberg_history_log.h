// An Iceberg table's `metadata` folder as a write log.
#pragma once

#include <filesystem>
#include <vector>

namespace lakesim {

// Each `metadata.json` in the folder, or in the folder `metadata` below it, oldest first. Earlier
// ones have the snapshots that have since expired. It is empty if the path is no such folder.
std::vector<std::filesystem::path> iceberg_metadata_files(const std::filesystem::path& folder);

}  // namespace lakesim
