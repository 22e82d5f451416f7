// The event queue in the classic hold model: each event schedules one more, a random time ahead.
#include <benchmark/benchmark.h>

#include "base/random.h"
#include "sim/kernel.h"

namespace lakesim {
namespace {

struct Holder {
  void hold(std::uint64_t /*unused*/) {
    kernel.schedule<&Holder::hold>(kernel.now() + Duration(random.below(1'000'000'000)),
                                   Phase::completion, this);
  }

  Kernel kernel;
  Random random{{}};
};

void hold_events(benchmark::State& state) {
  constexpr int kEvents = 500'000;
  Holder holder;
  for (std::int64_t pending = 0; pending < state.range(0); ++pending) {
    holder.hold(0);
  }
  for ([[maybe_unused]] auto run : state) {
    for (int event = 0; event < kEvents; ++event) {
      holder.kernel.run_next();
    }
  }
  state.SetItemsProcessed(state.iterations() * kEvents);
}

BENCHMARK(hold_events)
    ->Name("kernel/hold")
    ->Arg(100)
    ->Arg(1'000'000)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace lakesim
