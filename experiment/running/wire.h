// Serialises results and scenarios, for a file of saved runs or a message to another process. The
// round trip is exact, but only the build that packed the bytes can unpack them.
#pragma once

#include <string>

#include "base/config/setting.h"
#include "experiment/running/executor.h"

namespace lakesim {

struct FinishedRun {
  Job job;
  RunResult result;
};

std::string pack_run(const Job& job, const RunResult& result);
FinishedRun unpack_run(const std::string& bytes);

std::string pack_job(const Job& job);
Job unpack_job(const std::string& bytes);  // Of a packed job or run.

std::string pack_setting(const Setting& setting);
Setting unpack_setting(const std::string& bytes);

}  // namespace lakesim
