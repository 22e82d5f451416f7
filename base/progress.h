// A callback through which a long task reports its progress.
#pragma once

#include <functional>
#include <string_view>

namespace lakesim {

// Called from any thread with the current activity and the fraction of it that is finished. It is
// always callable: the default does nothing.
struct Progress {
  std::function<void(std::string_view activity, double share)> report = [](std::string_view,
                                                                           double) {};
};

}  // namespace lakesim
