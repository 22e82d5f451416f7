// How one table is read and written in the measured period. The Recorder keeps this up to date, and
// finds from it how many queries one write can affect.
#pragma once

#include <cstdint>

#include "base/units.h"

namespace lakesim {

struct MeasuredUse {
  struct Writes {
    std::int64_t all = 0;
    std::int64_t scheduled = 0;
  };

  Writes any;
  Writes disturbing;
  double queries = 0;

  // A crowd is a run of queries that are close enough in time for one write to affect them all.
  // `crowd_squares` is the sum of the squares of the crowds' sizes.
  Time crowd_since{};
  double crowd = 0;
  double crowd_squares = 0;
};

}  // namespace lakesim
