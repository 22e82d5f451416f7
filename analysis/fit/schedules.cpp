#include "analysis/fit/schedules.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <map>
#include <numbers>
#include <utility>

#include "analysis/fit/samples.h"

namespace lakesim::fitting {
namespace {

constexpr double kSecondsInDay = 86'400;

// The gaps that lie within a fifth of the median gap, if most do. Of random events, one in seven.
std::vector<double> regular_gaps(const Occasions& occasions) {
  std::vector<double> gaps;
  const std::size_t stride = stride_for(occasions.gaps.size(), 2000) | 1;
  for (std::size_t i = 0; i < occasions.gaps.size(); i += stride) {
    gaps.push_back(occasions.gaps[i]);
  }
  const auto all = static_cast<double>(gaps.size());
  if (all < 4) {
    return {};
  }
  const double median = quantile_of(gaps, 0.5);
  std::erase_if(gaps, [&](double gap) { return std::abs(gap - median) >= median / 5; });
  return static_cast<double>(gaps.size()) >= std::max(4.0, 0.6 * all) ? gaps
                                                                      : std::vector<double>();
}

// Jobs run at round periods, and only the exact one keeps them at their time of day.
Duration round_period(double seconds) {
  for (const auto& [unit, tolerance] : {std::pair(kSecondsInDay / 2, 0.05), std::pair(3600.0, 0.02),
                                        std::pair(60.0, 0.005), std::pair(1.0, 0.005)}) {
    const double round = unit * std::round(seconds / unit);
    if (std::abs(round - seconds) < tolerance * seconds) {
      return from_seconds(round);
    }
  }
  return readable_duration(seconds);
}

// The length of the arc, as a share of the cycle, over which an even spread has this concentration.
double arc_with(double concentration) {
  double low = 0;
  double high = 1;
  while (high - low > 1e-5) {
    const double arc = (low + high) / 2;
    const double angle = std::numbers::pi * arc;
    (std::sin(angle) / angle > concentration ? low : high) = arc;
  }
  return low;
}

// Gives a schedule the slot of this middle and length, in seconds, within its period.
void place_slot(Schedule& schedule, double middle, double length) {
  const double period = to_seconds(*schedule.every);
  schedule.at = readable_duration(std::fmod(middle - length / 2 + period, period));
  if (length > period / 1000) {
    schedule.jitter = std::min(readable_duration(length), *schedule.every);
  }
}

// The share of a periodic schedule's times at which there really was an occasion.
double coverage_of(const Occasions& occasions, Duration period) {
  return occasions.count() / occasions.tables * to_seconds(period) / to_seconds(occasions.span);
}

// Leaves out a share of the times, in the hours and on the days in which the occasions are rare.
void thin_out(Schedule& schedule, const Occasions& occasions, double coverage) {
  const RateProfile profile(occasions.starts, occasions.span, {});
  const auto chances = [](std::vector<double> factors, double scale) {
    for (double& factor : factors) {
      factor = std::min(1.0, three_digits(factor * scale));
    }
    return factors;
  };
  const std::vector<double> days =
      profile.by_day().empty() ? std::vector(7, 1.0) : profile.by_day();
  if (profile.by_hour().empty() || *schedule.every > std::chrono::hours(1)) {
    schedule.by_day = chances(days, coverage);
    return;
  }
  const double busiest_day = std::ranges::max(days);
  schedule.by_hour = chances(profile.by_hour(), coverage * busiest_day);
  schedule.by_day = chances(profile.by_day(), 1 / busiest_day);
}

// For jobs that run a few times a day, each at about the same time. Empty if the occasions do not.
std::vector<Schedule> daily_slots(const Occasions& occasions) {
  constexpr double kMostSlots = 12;
  const double daily = coverage_of(occasions, std::chrono::days(1));
  const double slots = std::round(daily);
  if (occasions.span < std::chrono::hours(47) || slots < 1 || slots > kMostSlots ||
      std::abs(daily / slots - 1) > 0.1 || occasions.count() < 3 * slots) {
    return {};
  }
  std::vector<double> times;
  for (const Time at : occasions.starts) {
    times.push_back(to_seconds(at % std::chrono::days(1)));
  }
  std::ranges::sort(times);
  // The day is cut at its longest pause, so that no slot is cut in two.
  std::size_t first = 0;
  double longest = times.front() + kSecondsInDay - times.back();
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] - times[i - 1] > longest) {
      longest = times[i] - times[i - 1];
      first = i;
    }
  }
  std::for_each_n(times.begin(), first, [](double& time) { time += kSecondsInDay; });
  std::ranges::sort(times);

  std::vector<Schedule> schedules(static_cast<std::size_t>(slots), {.every = std::chrono::days(1)});
  double busy = 0;
  for (std::size_t i = 0; i < schedules.size(); ++i) {
    const std::size_t begin = times.size() * i / schedules.size();
    const std::size_t end = times.size() * (i + 1) / schedules.size();
    const UniformFit slot{std::span(times).subspan(begin, end - begin)};
    place_slot(schedules[i], slot.mean, slot.width);
    busy += slot.width;
  }
  return busy < kSecondsInDay / 3 ? schedules : std::vector<Schedule>();
}

// The reads that have another one `period` before them and one `period` after.
std::vector<Read*> reads_in_step(const Reads& reads, double seconds) {
  const Duration period = from_seconds(seconds);
  const Duration tolerance = from_seconds(std::clamp(seconds / 100, 0.2, 30.0));
  const auto has_read_at = [&](auto& cursor, Time at) {
    while (cursor != reads.end() && (*cursor)->at < at - tolerance) {
      ++cursor;
    }
    return cursor != reads.end() && (*cursor)->at <= at + tolerance;
  };
  std::vector<Read*> in_step;
  auto earlier = reads.begin();
  auto later = reads.begin();
  for (Read* read : reads) {
    if (has_read_at(earlier, read->at - period) && has_read_at(later, read->at + period)) {
      in_step.push_back(read);
    }
  }
  return in_step;
}

// Finds a dashboard or job among other reads, if it runs at one of the usual periods.
void mark_round_period(const Reads& reads, Duration span) {
  for (const double period : {5, 10, 15, 20, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600}) {
    const double fewest = std::max(12.0, 0.2 * to_seconds(span) / period);
    if (static_cast<double>(reads.size()) < fewest) {
      continue;
    }
    const std::vector<Read*> in_step = reads_in_step(reads, period);
    // A period that nobody would choose shows how many reads are in step by chance.
    if (static_cast<double>(in_step.size()) >= fewest &&
        in_step.size() > 5 * reads_in_step(reads, 1.073 * period).size()) {
      for (Read* read : in_step) {
        read->period = static_cast<float>(period);
      }
      return;
    }
  }
}

}  // namespace

void Occasions::add_table(std::span<const Time> times) {
  ++tables;
  events += static_cast<double>(times.size());
  if (times.empty()) {
    return;
  }
  Duration pause = std::min<Duration>(std::chrono::minutes(5), span / std::ssize(times) / 4);
  std::int64_t pauses = 1;
  for (std::size_t i = 1; i < times.size(); ++i) {
    pauses += times[i] - times[i - 1] >= pause ? 1 : 0;
  }
  // Random events also come close together now and then, but not this often.
  if (2 * std::ssize(times) < 3 * pauses + 3) {
    pause = {};
  }
  starts.push_back(times.front());
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] - times[i - 1] >= pause) {
      gaps.push_back(to_seconds(times[i] - starts.back()));
      starts.push_back(times[i]);
    } else {
      seconds_in_all += to_seconds(times[i] - times[i - 1]);
    }
  }
}

std::optional<double> period_of(const Occasions& occasions) {
  const std::vector<double> gaps = regular_gaps(occasions);
  return gaps.empty() ? std::nullopt : std::optional(UniformFit(gaps).mean);
}

Phase::Phase(std::span<const Time> times, Duration cycle) {
  constexpr double kTurn = 2 * std::numbers::pi;
  std::complex<double> sum;
  double count = 0;
  // The sample is drawn at random, because a fixed stride could fall in step with the cycle.
  Random random({});
  const std::size_t stride = stride_for(times.size(), 500);
  for (std::size_t i = 0; i < times.size(); i += 1 + random.below(2 * stride - 1), ++count) {
    sum += std::polar(1.0, kTurn * to_seconds(times[i] % cycle) / to_seconds(cycle));
  }
  turn = std::fmod(std::arg(sum) / kTurn + 1, 1);
  concentration = std::abs(sum) / std::max(count, 1.0);
}

std::optional<Schedule> periodic_schedule(const Occasions& occasions) {
  const std::vector<double> gaps = regular_gaps(occasions);
  if (gaps.empty()) {
    return std::nullopt;
  }
  const UniformFit gap(gaps);
  Schedule schedule{.every = round_period(gap.mean)};
  const double period = to_seconds(*schedule.every);
  const double coverage = coverage_of(occasions, *schedule.every);
  const double slack = 0.04 + period / to_seconds(occasions.span) / std::sqrt(occasions.tables);
  if (coverage > 1 + std::max(slack, 0.1) || coverage < 0.05) {
    return std::nullopt;
  }
  if (coverage < 1 - slack) {
    thin_out(schedule, occasions, coverage);
  }
  // Even a loose hold on the time of day matters, because the rate of queries follows that.
  const Phase phase(occasions.starts, *schedule.every);
  if (phase.concentration > (period >= kSecondsInDay / 2 ? 0.25 : 0.8)) {
    place_slot(schedule, phase.turn * period, arc_with(phase.concentration) * period);
  } else if (gap.width > period / 1000) {
    schedule.jitter = readable_duration(gap.width / std::numbers::sqrt2);  // A gap has two ends.
  }
  return schedule;
}

std::vector<Schedule> event_schedules(const Occasions& occasions, const RateProfile& usual) {
  const std::optional<Schedule> periodic = periodic_schedule(occasions);
  std::vector<Schedule> schedules;
  if (!periodic || periodic->has_factors()) {
    schedules = daily_slots(occasions);
  }
  if (schedules.empty() && periodic) {
    schedules = {*periodic};
  }
  const std::int64_t size = std::llround(occasions.events / occasions.count());
  if (schedules.empty()) {
    const double events = occasions.count() * static_cast<double>(size) / occasions.tables;
    schedules = {RateProfile(occasions.starts, occasions.span, usual)
                     .poisson_schedule(events, occasions.span)};
  }
  if (size > 1) {
    const Schedule::Bursts bursts{std::min<std::int64_t>(size, 1'000'000),
                                  readable_duration(occasions.seconds_in_all / occasions.count())};
    for (Schedule& schedule : schedules) {
      schedule.bursts = bursts;
    }
  }
  return schedules;
}

void mark_periodic_reads(TableActivity& table, Duration span) {
  constexpr std::size_t kFewestReads = 6;
  if (table.reads.size() < kFewestReads) {
    return;
  }
  std::map<std::uint16_t, Reads> by_stream;
  for (Read& read : table.reads) {
    by_stream[read.stream].push_back(&read);
  }
  for (const auto& [stream, reads] : by_stream) {
    Occasions occasions(span);
    occasions.add_table(times_of(reads));
    const std::optional<double> period = period_of(occasions);
    if (!period || occasions.count() * *period > 1.1 * to_seconds(span) + *period) {
      mark_round_period(reads, span);
      continue;
    }
    for (Read* read : reads) {
      read->period = static_cast<float>(*period);
    }
  }
}

}  // namespace lakesim::fitting
