#include "base/read_ahead.h"

#include <numeric>
#include <vector>

#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("batches that are read ahead come in order, and then the error that ended them") {
  const bool on_own_thread = GENERATE(false, true);
  int made = 0;
  ReadAhead<int> batches(
      [&](int& batch) {
        if (made == 1000) {
          throw InputError("the source broke");
        }
        batch = made++;
        return true;
      },
      on_own_thread);

  std::vector<int> taken;
  CHECK(error_of([&] {
          while (const int* batch = batches.next()) {
            taken.push_back(*batch);
          }
        }) == "the source broke");
  std::vector<int> all(1000);
  std::iota(all.begin(), all.end(), 0);
  CHECK(taken == all);
}

TEST_CASE("a stream that is left unfinished has been read only a few batches ahead") {
  int made = 0;
  {
    ReadAhead<int> endless([&](int& batch) { return (batch = ++made) > 0; }, true);
    CHECK(*endless.next() == 1);
  }
  CHECK(made <= 4);
}

TEST_CASE("a stream that has ended stays so") {
  ReadAhead<int> empty([](int& /*batch*/) { return false; }, true);
  CHECK(empty.next() == nullptr);
  CHECK(empty.next() == nullptr);
}

}  // namespace lakesim
