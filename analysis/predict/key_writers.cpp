#include "analysis/predict/key_writers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace lakesim {
namespace {

// The chance that a write stream leaves one key alone for `seconds`.
double chance_untouched(const Schedule& schedule, double chance_per_write, double seconds) {
  const double writes = schedule.mean_rate().per_second * seconds;
  if (schedule.poisson) {
    return std::exp(-chance_per_write * writes);
  }
  const double whole = std::floor(writes);
  double chance = std::pow(std::max(0.0, 1 - chance_per_write), whole) *
                  (1 - chance_per_write * (writes - whole));
  if (schedule.jitter > Duration::zero() &&
      chance_per_write > 0.999) {  // Gaps are triangular about the period.
    const double jitter = to_seconds(*schedule.jitter) / to_seconds(*schedule.every);
    chance += std::pow(std::max(0.0, jitter - std::abs(writes - 1)), 3) / (6 * jitter * jitter);
  }
  return chance;
}

}  // namespace

KeyWriters::KeyWriters(const KeyPopulation& population, const std::function<bool(Action)>& counts)
    : population_(&population) {
  for (std::size_t write = 0; write < population.group->writes.size(); ++write) {
    const WriteStream& stream = *population.group->writes[write];
    if (!counts(stream.style.action)) {
      continue;
    }
    writes_.push_back(write);
    if (stream.schedule.at || stream.schedule.bursts || stream.schedule.day_night ||
        stream.schedule.has_factors()) {
      unmet_assumption_ =
          fmt::format("the writes of {} are neither Poisson nor periodic at a random phase",
                      quote(stream.name));
    } else if (population.tier == Tier::files &&
               (stream.style.commit != Commit::atomic || stream.style.intermediate)) {
      unmet_assumption_ =
          fmt::format("the writes of {} appear in several steps", quote(stream.name));
    }
  }
}

bool KeyWriters::reaches(std::size_t band) const {
  return std::ranges::any_of(writes_,
                             [&](std::size_t write) { return chance_per_write(write, band) > 0; });
}

double KeyWriters::chance_written(std::size_t band, double seconds) const {
  double untouched = 1;
  for (const std::size_t write : writes_) {
    untouched *= chance_untouched(population_->group->writes[write]->schedule,
                                  chance_per_write(write, band), seconds);
  }
  return 1 - untouched;
}

double unsteadiness(const KeyPopulation& population, double age) {
  constexpr double kHalfDay = 43200;
  const double daily = population.group->follows_the_day() ? age / kHalfDay : 0;
  return age > population.longest_lifetime
             ? std::min(1.0, daily + 2 * population.che_relative_error)
             : 0;
}

}  // namespace lakesim
