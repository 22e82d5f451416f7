// The readers of key traces. Each turns its file into requests whose keys are 64-bit codes.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "workloads/key_traces/key_layouts.h"
#include "workloads/key_traces/key_trace.h"
#include "workloads/open_log.h"

namespace lakesim {

// Where a reader puts its requests. Two keys have the same code only if they are equal.
struct CodedRequests {
  std::span<std::uint64_t> codes;
  std::span<Time> times;
  std::span<Bytes> sizes;
  std::span<KeyOperation> operations;  // This and `ttls` are empty unless the trace has them.
  std::span<Duration> ttls;
};

class KeyReader {
 public:
  virtual ~KeyReader() = default;

  // Fills the start of `room` and returns the number of requests, which is 0 at the end of the
  // trace. Times count from the first request. Throws InputError.
  virtual std::size_t read(const CodedRequests& room) = 0;
};

// Each of these sets `has_times`, `has_sizes` and `has_operations` before it returns. The log and
// the facts must outlive the reader.
std::unique_ptr<KeyReader> open_text_keys(OpenLog& log, KeyTraceFacts& facts);
std::unique_ptr<KeyReader> open_oracle_general(OpenLog& log, KeyTraceFacts& facts);
std::unique_ptr<KeyReader> open_int32_keys(OpenLog& log, KeyTraceFacts& facts);
std::unique_ptr<KeyReader> open_int64_keys(OpenLog& log, KeyTraceFacts& facts);
std::unique_ptr<KeyReader> open_csv_keys(OpenLog& log, const KeyLayout& layout, KeyTraceNeeds needs,
                                         KeyTraceFacts& facts);

// How many records of a binary trace are in the input's window, after reading more if it has none.
// Throws InputError if the file ends within a record.
std::size_t count_whole_records(Input& input, std::size_t record_bytes, const KeyTraceFacts& facts);

}  // namespace lakesim
