// Key traces, the input of classic cache simulators, as a stream of requests for dense ids. Memory
// follows the number of distinct keys, not the length of the trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "policies/cache.h"
#include "workloads/log_file.h"
#include "workloads/logs/log_format.h"
#include "workloads/trace.h"

namespace lakesim {

// Requests that have been read from a trace. The vectors may be longer than `count`.
struct KeyBatch {
  std::size_t count = 0;
  std::vector<KeyId> keys;
  std::vector<Time> times;
  std::vector<Bytes> sizes;
  std::vector<std::int64_t> next_uses;   // Empty unless the trace was recorded with them.
  std::vector<KeyOperation> operations;  // This and `ttls` are empty unless the trace has them.
  std::vector<Duration> ttls;

  void make_room_for(std::size_t more, bool with_operations);
  Requests requests() const {
    return Requests{keys, times, sizes, next_uses, operations, ttls}.part(0, count);
  }
};

// The columns that a run's settings rest on. A cell that cannot be read is an error only in those.
struct KeyTraceNeeds {
  bool times = false;
  bool sizes = false;
};

// What is known of the part of a trace that has been read.
struct KeyTraceFacts {
  // Without times, request n is at n seconds. Either way the first is at 0.
  bool has_times = false;
  bool has_sizes = false;       // It turns false at the first size that is unknown.
  bool has_operations = false;  // Whether requests can be sets or deletes, or have TTLs.
  bool has_ttls = false;        // Whether any request had one.
  std::size_t distinct_keys = 0;
  std::int64_t requests = 0;
  std::int64_t repeats = 0;  // The requests beyond the first of each row.
  Time last_request{};
  LogAccount account;

  // Rows whose time is before that of an earlier row. They are given that row's time.
  std::int64_t late_requests = 0;
  std::vector<std::string> caveats;  // Whole sentences.

  void skip_row(std::string_view reason);
};

class KeyTrace {
 public:
  static constexpr std::size_t kMostAtOnce = 4096;

  virtual ~KeyTrace() = default;

  // Adds the next requests, at most kMostAtOnce; false at the end. Ids are given out in the order
  // of first use, and times never go back. Throws InputError.
  virtual bool read_into(KeyBatch& batch) = 0;

  virtual const KeyTraceFacts& facts() const = 0;

  // From 0 to 1.
  virtual double progress() const = 0;
};

// The values of `format` that name a key trace.
std::vector<std::string> key_trace_formats();

// Whether the log is a key trace: by its `format`, or else by its name and first lines. Consumes
// nothing. A log that one of the `others` recognises is not a key trace. Throws InputError on rows
// of fields whose meaning is unknown.
bool is_key_trace(OpenLog& log, const LogFormats& others = built_in_log_formats());

// Requires is_key_trace(log), and that the log outlives the result. Throws InputError.
std::unique_ptr<KeyTrace> open_key_trace(OpenLog& log, KeyTraceNeeds needs = {});

}  // namespace lakesim
