// Which format of key trace a log has, if any. A format that cannot be told for certain is never
// guessed: the user is asked to name it.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "workloads/key_traces/key_reader.h"

namespace lakesim {

// Either a table of text with a `layout`, or a format with a reader of its own.
struct KeyFormat {
  std::string_view name;
  std::unique_ptr<KeyReader> (*open)(OpenLog& log, KeyTraceFacts& facts) = nullptr;
  bool is_binary = false;
  const KeyLayout* layout = nullptr;
};

// By the log's `format`, or else by its name and first lines. Nothing if it is not a key trace.
// Throws InputError if it holds rows of fields whose meaning is unknown.
std::optional<KeyFormat> key_format_of(OpenLog& log, const LogFormats& others);

// Whether the file must be opened as bytes rather than as text.
bool is_binary_key_trace(const LogFile& log);

}  // namespace lakesim
