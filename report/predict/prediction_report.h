// What `predict` shows on the terminal.
#pragma once

#include <string>

#include "analysis/predict/predict.h"

namespace lakesim {

// A row for each policy and, if they are few, for each of its tiers.
std::string predicted_values_text(const Results& results);

// A sentence for each assumption that failed, with the values that it left empty.
std::vector<std::string> omission_sentences(const PredictedResults& predicted);

}  // namespace lakesim
