// Fits a Zipf distribution to observed popularity.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace lakesim {

// The exponent that fits best by least squares on logarithmic axes. `uses` is in falling order.
// Only the top 1,000 count, and none with a single use: a short log cannot show how rare those
// really are. Nothing if fewer than three are left.
std::optional<double> fit_zipf_exponent(std::span<const std::int64_t> uses);

}  // namespace lakesim
