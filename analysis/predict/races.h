// Reads by a listing whose files have since been overwritten. How often that happens comes from the
// listings' ages; what it does comes from the simulator's own reader, over pairs of file sizes.
#pragma once

#include <cstddef>

#include "analysis/predict/residence.h"

namespace lakesim {

// The chances that one table of a query is read short, and that reading it fails.
struct RaceChances {
  Approximation short_read;
  Approximation failed;
};

// For one of the reads of the `files` stock's group.
RaceChances race_chances(const Stock& files, std::size_t read, const ReaderSettings& reader,
                         const Model& model);

}  // namespace lakesim
