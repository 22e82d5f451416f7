// `--query-log`. A log is one history, so the file holds one run: the first replication of one
// policy at the first sweep point. With more, a replay of it would meet each query several times.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "experiment/experiment.h"
#include "report/run/query_log.h"

namespace lakesim {

// After a command's own flags.
std::vector<Flag> with_query_log_flags(std::vector<Flag> own);

// Does nothing without the flag.
class QueryLogExport {
 public:
  // Throws InputError, before anything is simulated, if the file or the policy will not do.
  QueryLogExport(const Arguments& arguments, const ScenarioSource& source, Inputs& inputs);

  // Must not outlive this object.
  QueryWatcher watcher();

  // Puts the file in place. Returns a line that says what it holds.
  std::string publish();

 private:
  std::optional<QueryLogFile> file_;
  Job job_;
  std::string description_;
};

}  // namespace lakesim
