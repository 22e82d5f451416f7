#include "workloads/synthetic/schedule.h"

#include <cmath>
#include <numbers>

namespace lakesim {
namespace {

// No run lasts this long, and adding one more duration to it cannot overflow.
constexpr Time kEndOfSchedules = 4 * kLongest;

Duration part_of(Duration whole, Random& random) {
  return Duration(static_cast<std::int64_t>(static_cast<double>(whole.count()) * random.uniform()));
}

}  // namespace

void Schedule::Bursts::declare(Options& options) {
  options.add("size", size, "Events in each burst.", Limits::between(1, 1e6)).required();
  options.add("over", over, "They fall at random within this time.");
}

void Schedule::DayNight::declare(Options& options) {
  options.add("peak_at", peak_at, "The busiest time of day. The warm-up starts at midnight.");
  options.add("peak_to_trough", peak_to_trough, "The rate then, over the rate 12 hours later.",
              Limits::between(1, 1e9));
}

void Schedule::declare(Options& options) {
  options.add("poisson", poisson, "At random, at this mean rate.");
  options.add("bursts", bursts, "With `poisson`: events come in bursts, at the same mean rate.");
  options.add("day_night", day_night,
              "With `poisson`: the rate follows a daily sine wave around the same mean.");
  options.add("every", every, "Periodic, with this period.", Limits::positive());
  options.add(
      "at", at,
      "The first time, from the start of the warm-up. The default is a random phase. Without "
      "`every`, the only time.");
  options.add("jitter", jitter, "Each event is late by a random time up to this.");
}

void Schedule::check() const {
  if (poisson.has_value() == (every || at)) {
    throw InputError("give either poisson, as in {poisson: 5/s}, or every, as in {every: 1h}");
  }
  if (poisson ? jitter.has_value() : bursts || day_night) {
    throw InputError(poisson ? "jitter goes with every" : "bursts and day_night go with poisson");
  }
  if (every && jitter > every) {
    throw InputError("jitter is longer than the period");
  }
}

Rate Schedule::mean_rate() const {
  return poisson.value_or(Rate{every ? 1 / to_seconds(*every) : 0});
}

ScheduleClock::ScheduleClock(const Schedule& schedule, std::uint32_t followers, RandomKey key)
    : schedule_(&schedule), followers_(followers), random_(key) {
  if (schedule.poisson) {
    draw_poisson();
    return;
  }
  for (std::uint32_t follower = 0; follower < followers; ++follower) {
    plan_periodic(follower, schedule.at ? *schedule.at : part_of(*schedule.every, random_));
  }
}

void ScheduleClock::plan_periodic(std::uint32_t follower, Time on_time) {
  if (on_time < kEndOfSchedules) {
    const Duration late = schedule_->jitter ? part_of(*schedule_->jitter, random_) : Duration();
    due_.emplace(on_time + late, follower, on_time);
  }
}

void ScheduleClock::draw_poisson() {
  // The followers' streams sum to one. Day and night thin a stream that runs at the peak rate.
  const auto& day = schedule_->day_night;
  const double swing = day ? (day->peak_to_trough - 1) / (day->peak_to_trough + 1) : 0;
  const double rate = schedule_->poisson->per_second * followers_ * (1 + swing) /
                      static_cast<double>(schedule_->bursts ? schedule_->bursts->size : 1);
  for (bool kept = false; !kept && poisson_.at < kEndOfSchedules;) {
    const Duration gap = rate > 0 ? from_seconds(random_.exponential() / rate) : kLongest;
    poisson_.at = gap == kLongest ? kEndOfSchedules : poisson_.at + gap;
    const double days = day ? to_seconds(poisson_.at - day->peak_at) / 86400 : 0;
    kept =
        !day || random_.chance((1 + swing * std::cos(2 * std::numbers::pi * days)) / (1 + swing));
  }
  poisson_.follower = followers_ > 1 ? static_cast<std::uint32_t>(random_.below(followers_)) : 0;
}

std::optional<ScheduleClock::Tick> ScheduleClock::next_poisson() {
  if (poisson_.at >= kEndOfSchedules) {
    return std::nullopt;
  }
  const Tick tick = poisson_;
  draw_poisson();
  return tick;
}

std::optional<ScheduleClock::Tick> ScheduleClock::next() {
  if (schedule_->poisson && !schedule_->bursts) {
    return next_poisson();
  }
  while (schedule_->bursts && poisson_.at < kEndOfSchedules &&
         (due_.empty() || poisson_.at <= std::get<0>(due_.top()))) {
    const Tick start = *next_poisson();
    for (std::int64_t i = 0; i < schedule_->bursts->size; ++i) {
      due_.emplace(start.at + part_of(schedule_->bursts->over, random_), start.follower, start.at);
    }
  }
  if (due_.empty()) {
    return std::nullopt;
  }
  const auto [at, follower, on_time] = due_.top();
  due_.pop();
  if (schedule_->every) {
    plan_periodic(follower, on_time + *schedule_->every);
  }
  return Tick{at, follower};
}

}  // namespace lakesim
