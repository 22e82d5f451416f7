#include "tests/cli/launched.h"

namespace lakesim {

TEST_CASE("the speed gate fails on more instructions, a missing count or another compiler") {
  const Scratch scratch;
  const auto status_with = [&](const std::string& present, const std::string& compiler = "12.2") {
    return Launched({source_path("bench/judge-counts").string(),
                     scratch.write("recorded", "benchmark,12.2\na/1,1000\nb/1,1000\n").string(),
                     scratch.write("present", "benchmark," + compiler + "\n" + present).string()})
        .status();
  };
  CHECK(status_with("a/1,1049\nb/1,700\n") == 0);
  CHECK(status_with("a/1,1051\nb/1,1000\n") == 1);
  CHECK(status_with("a/1,1000\n") == 1);
  CHECK(status_with("a/1,1000\nb/1,1000\n", "13.1") == 1);
  CHECK(status_with("a/1,1000\nb/1,\n") == 1);
}

}  // namespace lakesim
