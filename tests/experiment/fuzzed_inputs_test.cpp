#include <fstream>
#include <sstream>

#include "tests/fuzz/try_input.h"
#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("the fuzzer's seeds are accepted, and what it found is refused with a message") {
  int tried = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/fuzz/inputs"))) {
    const std::string name = entry.path().filename().string();
    std::ostringstream content;
    content << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    INFO(name);
    CHECK(try_input(content.str()) == name.starts_with("good-"));
    ++tried;
  }
  CHECK(tried > 0);
}

}  // namespace lakesim
