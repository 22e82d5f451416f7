#include "experiment/running/executor.h"

#include <mutex>
#include <utility>

#include "base/parallel.h"

namespace lakesim {

void ThreadExecutor::execute(std::span<const Job> jobs, const Compute& compute,
                             const Deliver& deliver) {
  std::mutex mutex;
  parallel_for(jobs.size(), threads_, [&](std::size_t index) {
    RunResult result = compute(jobs[index]);
    const std::scoped_lock lock(mutex);
    deliver(jobs[index], std::move(result));
  });
}

}  // namespace lakesim
