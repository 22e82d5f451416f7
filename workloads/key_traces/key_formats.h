// Which format of key trace a log has, if any.
#pragma once

#include <memory>
#include <string_view>

#include "workloads/key_traces/key_reader.h"

namespace lakesim {

struct KeyFormat {
  std::string_view name;
  std::unique_ptr<KeyReader> (*open)(OpenLog& log, KeyTraceFacts& facts);
};

// By the log's `format`, or else by its name and first lines. Null if it is no key trace.
const KeyFormat* key_format_of(OpenLog& log, const LogFormats& others);

// By its `format` or its name, so that the file can be opened as bytes.
bool is_oracle_general(const LogFile& log);

}  // namespace lakesim
