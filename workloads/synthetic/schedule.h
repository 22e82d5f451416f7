// When things happen: queries arrive, tables are written, nodes restart.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <tuple>
#include <vector>

#include "base/config/options.h"
#include "base/random.h"

namespace lakesim {

// Poisson, periodic, or once.
struct Schedule {
  struct Bursts {
    std::int64_t size = 1;
    Duration over{};
    void declare(Options& options);
  };
  struct DayNight {
    Duration peak_at = std::chrono::hours(14);
    double peak_to_trough = 10;
    void declare(Options& options);
  };

  std::optional<Rate> poisson;
  std::optional<Bursts> bursts;
  std::optional<DayNight> day_night;
  std::optional<Duration> every;
  std::optional<Duration> at;
  std::optional<Duration> jitter;
  std::vector<double> by_hour;  // Empty, or 24 factors on the rate.
  std::vector<double> by_day;   // Empty, or 7.

  void declare(Options& options);
  void check() const;

  // In the long run, for one follower.
  Rate mean_rate() const;

  bool has_factors() const { return !by_hour.empty() || !by_day.empty(); }

  // What `by_hour` and `by_day` multiply the rate by at a time, and at most.
  double factor_at(Time time) const;
  double largest_factor() const;
};

// The moments of a schedule that each of several followers keeps independently.
class ScheduleClock {
 public:
  struct Tick {
    Time at;
    std::uint32_t follower;
  };

  // `schedule` must outlive the clock.
  ScheduleClock(const Schedule& schedule, std::uint32_t followers, RandomKey key);

  // In time order. Nothing once the schedule, or simulated time, has run out.
  std::optional<Tick> next();

 private:
  // When it is due, who follows it, and when it would be due without jitter. The last is kNever
  // for an event that only fills a burst.
  using Due = std::tuple<Time, std::uint32_t, Time>;

  void plan_periodic(std::uint32_t follower, Time on_time);
  void draw_poisson();
  std::optional<Tick> next_poisson();
  std::optional<Tick> next_of_poisson_bursts();
  std::optional<Tick> next_periodic();
  void plan_burst(Tick start, std::int64_t events);

  const Schedule* schedule_;
  std::uint32_t followers_;
  double largest_factor_;
  Random random_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  Tick poisson_{};  // The next event, or start of a burst.
};

}  // namespace lakesim
