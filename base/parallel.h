// Independent jobs on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace lakesim {

// Calls `job` with 0 to count - 1, starting the calls in that order on at most `threads` threads,
// including the caller's. Once a job throws, no more are started, and the error of the failed job
// with the lowest index is rethrown.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& job);

// The number of processors that this process may use.
int available_processors();

}  // namespace lakesim
