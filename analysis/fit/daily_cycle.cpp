#include "analysis/fit/daily_cycle.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

namespace lakesim {
namespace {

constexpr Duration kCycleLength = std::chrono::days(1);

}  // namespace

void DailyCycle::add(Time at, Duration span) {
  const auto days = span / kCycleLength;
  if (days < 2 || at < Time() || at >= days * kCycleLength) {
    return;
  }
  const Duration time_of_day = at % kCycleLength;
  ++events_;
  ++bins_[time_of_day / (kCycleLength / kBins)];
  first_harmonic_ +=
      std::polar(1.0, 2 * std::numbers::pi * to_seconds(time_of_day) / to_seconds(kCycleLength));
}

std::optional<Schedule::DayNight> DailyCycle::wave() const {
  // Rayleigh's test: events at random times pass this in one log of 400.
  constexpr double kRayleighBound = 6;
  constexpr double kWeakest = 0.25;
  constexpr double kStrongest = 0.96;  // At 1, the rate would touch zero.
  if (std::norm(first_harmonic_) <= kRayleighBound * events_) {
    return std::nullopt;
  }
  const double amplitude = std::min(2 * std::abs(first_harmonic_) / events_, kStrongest);
  if (amplitude < kWeakest) {
    return std::nullopt;
  }
  const auto peak_bin = std::lround(std::arg(first_harmonic_) / (2 * std::numbers::pi) * kBins);
  return Schedule::DayNight{
      .peak_at = (peak_bin + kBins) % kBins * (kCycleLength / kBins),
      .peak_to_trough = std::round(10 * (1 + amplitude) / (1 - amplitude)) / 10};
}

std::vector<DailyCycle::Slot> DailyCycle::slots() const {
  constexpr std::size_t kMostSlots = 8;
  constexpr double kFewestEventsInSlot = 5;
  const auto is_used = [&](int bin) { return bins_[bin % kBins] > events_ / 200; };
  int used = 0;
  int unused_bin = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    used += is_used(bin) ? 1 : 0;
    unused_bin = is_used(bin) ? unused_bin : bin;
  }
  if (used > kBins / 3) {
    return {};
  }
  // Starting from an unused bin keeps a slot whole if it spans the start of the day.
  std::vector<Slot> slots;
  for (int bin = unused_bin + 1; bin < unused_bin + kBins; ++bin) {
    if (!is_used(bin)) {
      continue;
    }
    if (!is_used(bin - 1)) {
      slots.push_back({bin % kBins * (kCycleLength / kBins), {}, 0});
    }
    slots.back().length += kCycleLength / kBins;
    slots.back().share += bins_[bin % kBins] / events_;
  }
  const auto is_thin = [&](const Slot& slot) { return slot.share * events_ < kFewestEventsInSlot; };
  if (slots.size() > kMostSlots || std::ranges::any_of(slots, is_thin)) {
    return {};
  }
  std::ranges::sort(slots, {}, &Slot::start);
  return slots;
}

}  // namespace lakesim
