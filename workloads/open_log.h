// A log's file, opened for reading. It is apart from log_file.h so that the simulator, which uses a
// log's options, does not depend on io/.
#pragma once

#include <string>

#include "io/input.h"
#include "io/timestamp.h"
#include "workloads/log_file.h"

namespace lakesim {

// A log that has been opened, of which nothing has been consumed.
struct OpenLog {
  explicit OpenLog(LogFile log);

  // A parser for its times. Throws InputError on an unknown time zone.
  TimeParser time_parser(DecimalMark mark = DecimalMark::unknown,
                         const std::string& usual_format = {}) const;

  LogFile settings;
  Input input;
};

}  // namespace lakesim
