#include "report/text/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "base/units.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::optional<int> stderr_columns() {
  const char* terminal = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (terminal != nullptr && std::string_view(terminal) == "dumb")) {
    return std::nullopt;
  }
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(bool quiet)
    : ProgressBar(quiet ? nullptr : &std::cerr, stderr_columns(), Clock::now()) {}

ProgressBar::ProgressBar(std::ostream* out, std::optional<int> columns, Clock::time_point start)
    : out_(out),
      columns_(columns),
      next_showing_(start + std::chrono::seconds(columns ? 1 : 3)),
      pause_(std::chrono::milliseconds(columns ? 100 : 5000)),
      began_(start) {}

void ProgressBar::clear() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(on_screen_, false)) {
    *out_ << kEraseLine << std::flush;
  }
}

Progress ProgressBar::progress() {
  if (out_ == nullptr) {
    return {};
  }
  return {
      [this](std::string_view activity, double share) { update(activity, share, Clock::now()); }};
}

void ProgressBar::update(std::string_view activity, double share, Clock::time_point now) {
  if (activity.empty()) {  // The work only says that it is still going on.
    return;
  }
  const std::lock_guard lock(mutex_);
  share_ = share > 0 ? std::min(share, 1.0) : 0;
  if (activity != activity_) {
    activity_ = activity;
    began_ = now;
    share_at_first_ = share_;
  }
  if (out_ == nullptr || now < next_showing_) {
    return;
  }
  next_showing_ = now + pause_;
  const std::string state = fmt::format("{}%{}", static_cast<int>(share_ * 100), time_left(now));
  if (columns_) {
    constexpr int kCells = 24;
    const std::string done(static_cast<std::size_t>(share_ * kCells), '#');
    const std::string line =
        fmt::format("{} [{:.<{}}] {}", shortened(activity, 32), done, kCells, state);
    *out_ << kEraseLine << shortened(line, *columns_ - 1) << std::flush;
    on_screen_ = true;
  } else {
    *out_ << shortened(activity, 60) << ": " << state << '\n' << std::flush;
    pause_ = std::min<Clock::duration>(pause_ * 2, std::chrono::minutes(10));
  }
}

std::string ProgressBar::time_left(Clock::time_point now) const {
  const double elapsed = to_seconds(now - began_);
  if (elapsed < 0.5 || share_ <= share_at_first_ || share_ >= 1) {
    return {};
  }
  const double seconds = std::ceil(elapsed * (1 - share_) / (share_ - share_at_first_));
  const double whole = seconds > 60 ? std::round(seconds / 60) * 60 : seconds;
  return fmt::format(", about {} left", rounded(from_seconds(whole)));
}

}  // namespace lakesim
