// What `tune` shows on the terminal, and leaves in its output folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/tune/tune.h"

namespace lakesim {

std::string tuning_text(const Tuning& tuning);

// The top-level files that write_tuning may write.
std::vector<std::string> tuning_file_names();

// best.yaml and settings.txt are written only if the tuning succeeded. If gnuplot is missing or
// fails, the rest is written and a sentence is added to `warnings`. Throws InputError.
void write_tuning(const Tuning& tuning, const std::filesystem::path& folder, bool plots,
                  std::vector<std::string>& warnings);

}  // namespace lakesim
