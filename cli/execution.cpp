#include "cli/execution.h"

#include "cli/common.h"
#include "cli/console.h"
#include "experiment/mpi/leader.h"
#include "experiment/running/fingerprint.h"

namespace lakesim {
namespace {

std::function<std::string()> fingerprint_later(const Setting& scenario, const Inputs& inputs) {
  return [&] { return fingerprint_of(scenario, inputs); };
}

std::unique_ptr<Executor> computing_executor(const Arguments& arguments, const Setting& scenario,
                                             const Inputs& inputs) {
  if (arguments.workers == nullptr) {
    return std::make_unique<ThreadExecutor>(jobs_from(arguments));
  }
  // Launchers start a rank for each processor, unless told otherwise.
  return std::make_unique<RankExecutor>(*arguments.workers, scenario,
                                        arguments.has("jobs") ? jobs_from(arguments) : 1,
                                        fingerprint_later(scenario, inputs));
}

}  // namespace

Flag resume_flag() { return {"resume", "", "use the runs that an interrupted attempt finished"}; }

Execution::Execution(const Arguments& arguments, const Setting& scenario, const Inputs& inputs,
                     const std::filesystem::path& folder)
    : computing_(computing_executor(arguments, scenario, inputs)),
      saving_(*computing_, {.folder = folder,
                            .resume = arguments.has("resume"),
                            .fingerprint = fingerprint_later(scenario, inputs),
                            .tell = std::bind_front(&Console::note, arguments.console)}) {}

}  // namespace lakesim
