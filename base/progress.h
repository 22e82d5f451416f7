// How long work tells its caller how far it has come.
#pragma once

#include <functional>
#include <string_view>

namespace lakesim {

// Called now and then with what is being done and the share of it that is finished, from any
// thread. Never empty: the default does nothing.
struct Progress {
  std::function<void(std::string_view activity, double share)> report = [](std::string_view,
                                                                           double) {};
};

}  // namespace lakesim
