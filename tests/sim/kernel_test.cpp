#include "sim/kernel.h"

#include <rapidcheck.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

// Keeps the argument of each call that the kernel makes, and the time of the call.
struct CallLog {
  Kernel kernel;
  std::vector<std::uint64_t> arguments;
  std::vector<Time> times;

  void record(std::uint64_t argument) {
    arguments.push_back(argument);
    times.push_back(kernel.now());
  }
  void record_and_follow(std::uint64_t argument) {
    record(argument);
    kernel.schedule<&CallLog::record>(kernel.now(), Phase::write, this, argument + 1);
  }
  void add(Time at, Phase phase, std::uint64_t argument) {
    kernel.schedule<&CallLog::record>(at, phase, this, argument);
  }
  void run() {
    while (!kernel.idle()) {
      kernel.run_next();
    }
  }
};

}  // namespace

TEST_CASE("the kernel runs calls by time, then by phase, then in the order scheduled") {
  CHECK(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& drawn) {
    CallLog log;
    std::vector<std::tuple<Time, Phase, std::uint64_t>> expected;
    for (const auto& [time, phase] : drawn) {
      expected.emplace_back(Time(time % 5), static_cast<Phase>(phase % 4), expected.size());
      std::apply([&](auto... parts) { log.add(parts...); }, expected.back());
    }
    log.run();
    std::ranges::sort(expected);
    RC_ASSERT(log.arguments.size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      RC_ASSERT(log.times[i].count() == std::get<Time>(expected[i]).count());
      RC_ASSERT(log.arguments[i] == std::get<std::uint64_t>(expected[i]));
    }
  }));
}

TEST_CASE("a call may schedule another for the same moment, ahead of later phases") {
  CallLog log;
  log.add(Time(5), Phase::arrival, 9);
  log.kernel.schedule<&CallLog::record_and_follow>(Time(5), Phase::expiry, &log, 1);
  log.run();
  CHECK(log.arguments == std::vector<std::uint64_t>{1, 2, 9});
}

TEST_CASE("a call that is due never is dropped") {
  CallLog log;
  log.add(kNever, Phase::write, 1);
  CHECK(log.kernel.idle());
}

TEST_CASE("the kernel says whether its next call comes before an event from outside") {
  CallLog log;
  log.add(Time(5), Phase::completion, 1);
  CHECK(!log.kernel.has_due_by(Time(4), Phase::arrival));
  CHECK(!log.kernel.has_due_by(Time(5), Phase::write));
  CHECK(log.kernel.has_due_by(Time(5), Phase::arrival));
  CHECK(log.kernel.has_due_by(Time(6), Phase::write));
}

}  // namespace lakesim
