#include "workloads/synthetic/schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lakesim {
namespace {

// No run lasts this long, and adding one more duration to it cannot overflow.
constexpr Time kEndOfSchedules = 4 * kLongest;

Duration part_of(Duration whole, Random& random) {
  return Duration(static_cast<std::int64_t>(static_cast<double>(whole.count()) * random.uniform()));
}

double largest_or_one(const std::vector<double>& factors) {
  return factors.empty() ? 1 : std::ranges::max(factors);
}

double mean_or_one(const std::vector<double>& factors) {
  return factors.empty()
             ? 1
             : std::reduce(factors.begin(), factors.end()) / static_cast<double>(factors.size());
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
  options.add("bursts", bursts,
              "Events come in bursts. With `poisson` their mean rate stays the same. With `every`, "
              "each period starts one burst.");
  options.add("day_night", day_night,
              "With `poisson`: the rate follows a daily sine wave around the same mean.");
  options.add("every", every, "Periodic, with this period.", Limits::positive());
  options.add(
      "at", at,
      "The first time, from the start of the warm-up. The default is a random phase. Without "
      "`every`, the only time.");
  options.add("jitter", jitter, "Each event is late by a random time up to this.");
  const Limits factor = Limits::between(0, 1000);
  options.add("by_hour", by_hour,
              "24 factors on the rate, one for each hour of the day. The warm-up starts with the "
              "first. With `every`, a factor is the chance that an event in that hour happens.",
              factor);
  options.add("by_day", by_day, "Likewise, 7 factors for the days of the week.", factor);
}

void Schedule::check() const {
  if (poisson.has_value() == (every || at)) {
    throw InputError("give either poisson, as in {poisson: 5/s}, or every, as in {every: 1h}");
  }
  if (poisson ? jitter.has_value() : day_night.has_value()) {
    throw InputError(poisson ? "jitter goes with every" : "day_night goes with poisson");
  }
  if ((!by_hour.empty() && by_hour.size() != 24) || (!by_day.empty() && by_day.size() != 7)) {
    throw InputError("by_hour takes 24 factors, and by_day takes 7");
  }
  if (largest_factor() < 0.001) {
    throw InputError("by_hour and by_day leave no time with a factor of 0.001 or more");
  }
  if (!poisson && largest_factor() > 1) {
    throw InputError("with every, the factors of by_hour and by_day are chances: at most 1");
  }
  if (every && jitter > every) {
    throw InputError("jitter is longer than the period");
  }
}

Rate Schedule::mean_rate() const {
  const auto in_each_period = static_cast<double>(bursts ? bursts->size : 1);
  const Rate plain = poisson.value_or(Rate{every ? in_each_period / to_seconds(*every) : 0});
  return {plain.per_second * mean_or_one(by_hour) * mean_or_one(by_day)};
}

double Schedule::factor_at(Time time) const {
  const auto hour = time / std::chrono::hours(1);
  return (by_hour.empty() ? 1 : by_hour[hour % 24]) * (by_day.empty() ? 1 : by_day[hour / 24 % 7]);
}

double Schedule::largest_factor() const { return largest_or_one(by_hour) * largest_or_one(by_day); }

ScheduleClock::ScheduleClock(const Schedule& schedule, std::uint32_t followers, RandomKey key)
    : schedule_(&schedule),
      followers_(followers),
      largest_factor_(schedule.largest_factor()),
      random_(key) {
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
  // The followers' streams sum to one. A rate that varies is made by running at the peak rate,
  // and leaving out events at random.
  const auto& day = schedule_->day_night;
  const double swing = day ? (day->peak_to_trough - 1) / (day->peak_to_trough + 1) : 0;
  const double rate = schedule_->poisson->per_second * followers_ * (1 + swing) * largest_factor_ /
                      static_cast<double>(schedule_->bursts ? schedule_->bursts->size : 1);
  for (bool kept = false; !kept && poisson_.at < kEndOfSchedules;) {
    const Duration gap = rate > 0 ? from_seconds(random_.exponential() / rate) : kLongest;
    poisson_.at = gap == kLongest ? kEndOfSchedules : poisson_.at + gap;
    const double days = day ? to_seconds(poisson_.at - day->peak_at) / 86400 : 0;
    kept =
        !day || random_.chance((1 + swing * std::cos(2 * std::numbers::pi * days)) / (1 + swing));
    if (kept && schedule_->has_factors()) {
      kept = random_.chance(schedule_->factor_at(poisson_.at) / largest_factor_);
    }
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

void ScheduleClock::plan_burst(Tick start, std::int64_t events) {
  for (std::int64_t i = 0; i < events; ++i) {
    due_.emplace(start.at + part_of(schedule_->bursts->over, random_), start.follower, kNever);
  }
}

std::optional<ScheduleClock::Tick> ScheduleClock::next_of_poisson_bursts() {
  while (poisson_.at < kEndOfSchedules &&
         (due_.empty() || poisson_.at <= std::get<0>(due_.top()))) {
    plan_burst(*next_poisson(), schedule_->bursts->size);
  }
  if (due_.empty()) {
    return std::nullopt;
  }
  const Tick tick{std::get<0>(due_.top()), std::get<1>(due_.top())};
  due_.pop();
  return tick;
}

std::optional<ScheduleClock::Tick> ScheduleClock::next_periodic() {
  while (!due_.empty()) {
    const auto [at, follower, on_time] = due_.top();
    due_.pop();
    const Tick tick{at, follower};
    if (on_time == kNever) {
      return tick;
    }
    if (schedule_->every) {
      plan_periodic(follower, on_time + *schedule_->every);
    }
    if (!schedule_->has_factors() || random_.chance(schedule_->factor_at(at))) {
      plan_burst(tick, schedule_->bursts ? schedule_->bursts->size - 1 : 0);
      return tick;
    }
  }
  return std::nullopt;
}

std::optional<ScheduleClock::Tick> ScheduleClock::next() {
  if (!schedule_->poisson) {
    return next_periodic();
  }
  return schedule_->bursts ? next_of_poisson_bursts() : next_poisson();
}

}  // namespace lakesim
