// Predicts reads of files that were overwritten after they were listed. The listings' ages say how
// often that happens. The simulator's own reader, run on pairs of file sizes, says what it does.
#pragma once

#include <cstddef>

#include "analysis/predict/occupancy.h"

namespace lakesim {

// The chances that one table of a query is read short, and that reading it fails.
struct RaceChances {
  Approximation short_read;
  Approximation failed;
};

// `files` is a group's listings, and `read` is an index into that group's reads.
RaceChances race_chances(const KeyPopulation& files, std::size_t read, const ReaderSettings& reader,
                         const Model& model);

}  // namespace lakesim
