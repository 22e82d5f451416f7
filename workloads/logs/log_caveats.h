// What logs of any format may fail to show, or fail to have in common.
#pragma once

#include <span>
#include <string>

#include "workloads/logs/log_sink.h"

namespace lakesim {

// Where one file's events lie in time.
struct FileTimes {
  std::string file;
  LogSink::Span span;
  bool has_queries;
  bool assumed_utc;
  bool assumed_seconds;
};

struct TargetUse {
  bool read = false;
  bool written = false;

  bool any() const { return read || written; }
};

void add_time_caveats(std::span<const FileTimes> files, TraceFacts& facts);

// `entries` are sorted, and `use` says what happened to each.
void add_name_caveats(std::span<const LogNames::Entry> entries, std::span<const TargetUse> use,
                      TraceFacts& facts);

}  // namespace lakesim
