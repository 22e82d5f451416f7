// One entry of a scenario's `replay`: a log or key trace, and how to read it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/drawn.h"
#include "base/keys.h"
#include "io/input.h"
#include "workloads/selection.h"

namespace lakesim {

struct LogFile {
  Place place;
  std::string file;  // `-` is standard input.
  std::optional<Reference> format;

  // For the queries that it holds:
  Drawn<Duration> read_delay;
  Selection select;

  static constexpr std::array<std::string_view, 0> kWords{};
  void read_word(std::string_view word) { file = word; }
  void declare(Keys& keys);
};

// A log that has been opened, of which nothing has been consumed.
struct OpenLog {
  explicit OpenLog(LogFile log);

  LogFile settings;
  Input input;
};

}  // namespace lakesim
