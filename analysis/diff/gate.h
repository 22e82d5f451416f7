// The gate on two result folders, as `lakesim diff` applies it.
#pragma once

#include <filesystem>

#include "analysis/diff/diff.h"
#include "experiment/registries.h"

namespace lakesim {

// Reads and compares the folders. If they would pass, but a comparison in pairs could say otherwise
// and a folder has no pairs.csv, its stored scenario is run again to get the pairs. Nothing is
// written. Throws InputError.
Comparison gate_folders(const std::filesystem::path& old_folder,
                        const std::filesystem::path& new_folder, const Gate& gate,
                        const Registries& registries, int threads);

}  // namespace lakesim
