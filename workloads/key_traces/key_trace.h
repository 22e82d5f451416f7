// Key traces, the input of classic cache simulators, as a stream of requests for dense ids. Memory
// follows the number of distinct keys, not the length of the trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "policies/cache.h"
#include "workloads/log_file.h"
#include "workloads/logs/log_format.h"
#include "workloads/trace.h"

namespace lakesim {

// Requests that a trace has given. The vectors may be longer than `count`.
struct KeyBatch {
  std::size_t count = 0;
  std::vector<KeyId> keys;
  std::vector<Time> times;
  std::vector<Bytes> sizes;
  std::vector<std::int64_t> next_uses;  // Empty unless the trace knows its future.

  void make_room_for(std::size_t more);
  Requests requests() const { return Requests{keys, times, sizes, next_uses}.part(0, count); }
};

// What is known of the part of a trace that has been read.
struct KeyTraceFacts {
  // Without times, request n is at n seconds. Either way the first is at 0.
  bool has_times = false;
  bool has_sizes = false;  // Without them, each is 0.
  std::size_t distinct_keys = 0;
  Time last_request{};
  LogAccount account;  // Each request is one of its used rows.

  // Requests that the file orders after one with a later time, and that were given that time.
  std::int64_t late_requests = 0;
  std::vector<std::string> caveats;  // Whole sentences.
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
// nothing. What one of the `others` recognises is none.
bool is_key_trace(OpenLog& log, const LogFormats& others = built_in_log_formats());

// Requires is_key_trace(log), and that the log outlives the result. Throws InputError.
std::unique_ptr<KeyTrace> open_key_trace(OpenLog& log);

}  // namespace lakesim
