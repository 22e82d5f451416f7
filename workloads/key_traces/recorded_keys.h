// A key trace that has been read to its end and copied to a temporary file. Some runs need facts
// about the whole trace before its first request: how many keys or requests it has, or when each
// key is next used.
#pragma once

#include <memory>

#include "base/progress.h"
#include "workloads/key_traces/key_trace.h"

namespace lakesim {

class RecordedKeyTrace : public KeyTrace {
 public:
  // Goes back to the first request.
  virtual void rewind() = 0;
};

// Reads all of `source` into a temporary file, and returns a trace that gives the same requests
// and whose facts are final from the start. `with_future` adds `next_uses`, which takes 4 bytes of
// memory for each request. Throws InputError.
std::unique_ptr<RecordedKeyTrace> record_key_trace(KeyTrace& source, bool with_future,
                                                   const Progress& progress);

}  // namespace lakesim
