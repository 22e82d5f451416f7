#include "analysis/fit/samples.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

namespace lakesim::fitting {
namespace {

// Sorts a sample and cuts it into equal parts. Returns the mean of each.
std::vector<double> means_of_parts(std::vector<double> sample, std::size_t parts) {
  std::ranges::sort(sample);
  // Each value is counted `parts` times, so that every part is equally large.
  std::vector<double> means(parts);
  const std::size_t size = sample.size();
  for (std::size_t copy = 0; copy < size * parts; ++copy) {
    means[copy / size] += sample[copy / parts];
  }
  for (double& mean : means) {
    mean /= static_cast<double>(size);
  }
  return means;
}

}  // namespace

double three_digits(double value) { return parse<double>(fmt::format("{:.2e}", value)); }

Duration readable_duration(double seconds) {
  if (seconds >= 3600) {
    return std::chrono::round<std::chrono::minutes>(from_seconds(seconds));
  }
  return from_seconds(seconds >= 10 ? std::round(seconds) : three_digits(seconds));
}

Rate readable_rate(double per_second) {
  const auto [unit, seconds] = per_second >= 1          ? std::pair("s", 1)
                               : per_second * 60 >= 1   ? std::pair("m", 60)
                               : per_second * 3600 >= 1 ? std::pair("h", 3600)
                                                        : std::pair("d", 86'400);
  return parse<Rate>(fmt::format("{}/{}", three_digits(per_second * seconds), unit));
}

Share readable_share(double fraction) {
  // Near 100%, it is what is left that needs its digits.
  return parse<Share>(fraction > 0.9 ? fmt::format("{:.3f}%", 100 * fraction)
                                     : fmt::format("{}%", three_digits(100 * fraction)));
}

double quantile_of(std::vector<double> sample, double share) {
  const auto place =
      sample.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sample.size()));
  std::ranges::nth_element(sample, place);
  return *place;
}

UniformFit::UniformFit(std::span<const double> sample) {
  const auto size = static_cast<double>(sample.size());
  mean = std::accumulate(sample.begin(), sample.end(), 0.0) / size;
  double squares = 0;
  for (const double value : sample) {
    squares += (value - mean) * (value - mean);
  }
  width = std::sqrt(12 * squares / size);
}

Drawn<std::int64_t> typical_counts(std::vector<double> sample) {
  std::vector<std::int64_t> counts;
  double owed = 0;  // What rounding has taken from the earlier parts.
  for (const double mean : means_of_parts(std::move(sample), 8)) {
    counts.push_back(std::llround(mean + 0.999 * owed));
    owed += mean - static_cast<double>(counts.back());
  }
  std::ranges::sort(counts);
  return choice_among(counts);
}

}  // namespace lakesim::fitting
