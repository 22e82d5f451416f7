#include "workloads/log_file.h"

#include <utility>

namespace lakesim {

void LogFile::declare(Keys& keys) {
  keys.add("file", file, "The log's path, relative to the scenario. It may be compressed.")
      .required();
  keys.add("format", format, "The log's format. The default is found from its name and header.");
  keys.add("read_delay", read_delay,
           "From the end of a logged query's planning to its first read.");
  keys.add("select", select, "Which partitions a logged query reads when the log names none.");
}

OpenLog::OpenLog(LogFile log) : settings(std::move(log)), input(settings.file) {}

}  // namespace lakesim
