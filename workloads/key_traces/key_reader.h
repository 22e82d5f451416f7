// The formats of key traces. Each turns its file into requests whose keys are 64-bit codes.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "io/rows.h"
#include "workloads/key_traces/key_trace.h"

namespace lakesim {

// Room for requests. Equal keys, and only those, have equal codes.
struct CodedRequests {
  std::span<std::uint64_t> codes;
  std::span<Time> times;
  std::span<Bytes> sizes;
};

class KeyReader {
 public:
  virtual ~KeyReader() = default;

  // Fills the start of `room`, and says how much; 0 at the end. It fills in times, counted from the
  // first, and sizes only if the trace has them. Throws InputError.
  virtual std::size_t read(const CodedRequests& room) = 0;
};

// Each sets `has_times` and `has_sizes` at once. Both arguments must outlive the reader.
std::unique_ptr<KeyReader> open_text_keys(OpenLog& log, KeyTraceFacts& facts);
std::unique_ptr<KeyReader> open_csv_keys(OpenLog& log, KeyTraceFacts& facts);
std::unique_ptr<KeyReader> open_oracle_general(OpenLog& log, KeyTraceFacts& facts);

// The key, time and size of a CSV trace.
std::vector<WantedColumn> key_columns(const LogFile& log);

// The lines that a text starts with, without blank ones. Valid until the window moves.
std::vector<std::string_view> opening_lines(Input& input);

// Whether a line could be a row of several cells.
constexpr bool has_delimiter(std::string_view line) {
  return line.find_first_of(",;\t|") != std::string_view::npos;
}

}  // namespace lakesim
