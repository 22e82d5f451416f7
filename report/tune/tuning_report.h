// What `tune` shows on the terminal, and leaves in its output folder.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "analysis/tune/tune.h"

namespace lakesim {

// For the terminal: a few lines under the default goal, and tables of the user's own goal.
std::string tuning_text(const Tuning& tuning);

// What the objective came to, or which bounds could not be met.
std::string tuning_headline(const Tuning& tuning);

// How the winner was confirmed, and how much simulation it all took.
std::string method_sentences(const Tuning& tuning);

// The text of settings.txt: the assumptions as comments, and then the settings. Requires success.
std::string settings_text(const Tuning& tuning);

// The HTML of each figure that the page shows. It is empty for one that was not drawn.
struct TuningFigures {
  std::string requests;
  std::string frontier;
};

std::string tuning_page(const Tuning& tuning, const TuningFigures& figures,
                        std::span<const std::string> warnings);

// The top-level files that write_tuning may write.
std::vector<std::string> tuning_file_names();

// best.yaml and settings.txt are written only if the tuning succeeded. If gnuplot is missing or
// fails, the rest is written and a sentence is added to `warnings`. Throws InputError.
void write_tuning(const Tuning& tuning, const std::filesystem::path& folder, bool plots,
                  std::vector<std::string>& warnings);

}  // namespace lakesim
