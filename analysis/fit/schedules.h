// Finds the schedule behind a series of events: a period, slots in the day, or none.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/fit/activity.h"
#include "analysis/fit/rate_profile.h"

namespace lakesim::fitting {

// When some alike tables get one kind of event. A burst of events, such as the files that one job
// appends or the panels of one dashboard, counts as one occasion.
struct Occasions {
  explicit Occasions(Duration span) : span(span) {}

  // Adds one table's events, in order. There may be none.
  void add_table(std::span<const Time> times);

  Duration span;
  double tables = 0;
  double events = 0;
  std::vector<Time> starts;   // Of all the tables' occasions.
  std::vector<double> gaps;   // In seconds, between the starts on one table.
  double seconds_in_all = 0;  // From the first event of each occasion to its last.

  double count() const { return static_cast<double>(starts.size()); }
};

// The gap that most of the occasions keep, in seconds. Nothing if they are irregular.
std::optional<double> period_of(const Occasions& occasions);

// Where in a cycle some events fall.
struct Phase {
  Phase(std::span<const Time> times, Duration cycle);

  double turn = 0;           // The mean direction, from 0 to 1.
  double concentration = 0;  // 1 if they all fall at that point, and 0 if they are spread evenly.
};

// One table's schedule of occasions, if they are periodic, at least in some hours or on some days.
std::optional<Schedule> periodic_schedule(const Occasions& occasions);

// Schedules that between them give one table its events. `usual` is the profile of like events on
// all tables.
std::vector<Schedule> event_schedules(const Occasions& occasions, const RateProfile& usual);

// Sets Read::period for those of a table's reads that a stream makes periodically.
void mark_periodic_reads(TableActivity& table, Duration span);

}  // namespace lakesim::fitting
