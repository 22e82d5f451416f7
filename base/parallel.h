// Independent jobs on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace lakesim {

// Calls `job` with 0 to count - 1, starting them in that order on at most `threads` threads, the
// caller's among them. If jobs throw, no more are started, and the lowest one's error is rethrown.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& job);

// The processors that this process may use.
int available_processors();

}  // namespace lakesim
