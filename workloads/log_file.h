// One entry of a scenario's `replay`: a log or key trace, and how to read it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "base/drawn.h"
#include "workloads/selection.h"

namespace lakesim {

// What another CSV or JSON file calls the columns of the event log.
struct LogColumns {
  std::optional<std::string> time;
  std::optional<std::string> op;
  std::optional<std::string> table;
  std::optional<std::string> partition;
  std::optional<std::string> size;
  std::optional<std::string> query_id;
  std::optional<std::string> stream;
  std::optional<std::string> predicate;
  std::optional<std::string> own;
  std::optional<std::string> key;  // Makes it a key trace.
  std::optional<std::string> op_count;
  std::optional<std::string> ttl;

  void declare(Options& options);
};

struct LogFile {
  SourceLocation location;
  std::string file;  // `-` is standard input.
  std::optional<Reference> format;
  std::optional<LogColumns> columns;
  std::optional<std::string> table;
  std::optional<Reference> time_zone;
  std::optional<std::string> time_format;
  bool skip_malformed = false;
  std::optional<Duration> query_window;
  std::vector<std::string> catalogs;
  std::vector<std::string> map_catalogs;  // Each is `FROM=TO`.
  std::optional<std::string> default_catalog;

  // For the queries that it holds:
  Drawn<Duration> read_delay;
  Selection select;

  static constexpr std::array<std::string_view, 0> kWords{};
  void read_word(std::string_view word) { file = word; }
  void declare(Options& options);
  void check() const;
};

struct OpenLog;  // In workloads/open_log.h.

}  // namespace lakesim
