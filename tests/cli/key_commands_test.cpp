#include <fmt/format.h>

#include "tests/cli/launched.h"

namespace lakesim {
namespace {

// What lakesim prints for a loop of 1,000 keys that is gone through three times.
std::string output_on_key_loop(std::vector<std::string> words) {
  std::string keys;
  for (int request = 0; request < 3000; ++request) {
    keys += fmt::format("{}\n", request % 1000);
  }
  const Scratch scratch;
  words.insert(words.begin(), LAKESIM_PROGRAM);
  words.insert(words.end(),
               {scratch.write("keys.txt", keys), "--no-plots", "-o", scratch.path() / "out"});
  Launched program(std::move(words));
  REQUIRE(program.status() == 0);
  return program.output();
}

}  // namespace

TEST_CASE("a key trace with no capacity gets miss-ratio curves, with Belady as their floor") {
  // At 500 entries Belady hits 500 times in each of the two repeats, and LRU never does.
  CHECK_THAT(output_on_key_loop({"replay"}),
             has("Miss ratios:") && has("0.1%") && has("belady") && has("66.7%"));
  CHECK_THAT(output_on_key_loop({"replay", "--capacity", "500"}), !has("belady"));
}

TEST_CASE("inspect describes a key trace") {
  CHECK_THAT(output_on_key_loop({"inspect"}),
             has("1,000 distinct") && has("below 1,000") && has("66.7%") && has("Working set"));
}

}  // namespace lakesim
