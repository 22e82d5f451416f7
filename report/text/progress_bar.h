// Shows how far long work has come, and the time left. Short work shows nothing.
#pragma once

#include <chrono>
#include <iosfwd>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/progress.h"

namespace lakesim {

class ProgressBar {
 public:
  using Clock = std::chrono::steady_clock;

  // On stderr.
  explicit ProgressBar(bool quiet);

  // On a terminal that is `columns` wide it redraws one line. With none it writes a few plain
  // lines.
  ProgressBar(std::ostream* out, std::optional<int> columns, Clock::time_point start);

  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  ~ProgressBar() { clear(); }

  // Takes the bar off the screen until the next update, so that something else can be printed.
  void clear();

  // Must not outlive the bar.
  Progress progress();

  // Thread-safe.
  void update(std::string_view activity, double share, Clock::time_point now);

 private:
  std::string time_left(Clock::time_point now) const;

  std::ostream* out_;  // Null if quiet.
  std::optional<int> columns_;
  std::mutex mutex_;
  Clock::time_point next_showing_;
  Clock::duration pause_;
  bool on_screen_ = false;

  std::string activity_;
  double share_ = 0;

  // The pace is measured from the activity's first report.
  Clock::time_point began_;
  double share_at_first_ = 0;
};

}  // namespace lakesim
