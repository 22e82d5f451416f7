#include "io/json_output.h"

#include <cmath>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

TEST_CASE("JSON keeps its fields in order, and a missing value is null") {
  const Json json = Json::object({{"z", 1},
                                  {"a", Json::array({true, 0.5, std::nan("")})},
                                  {"id", std::optional<std::string>()}});
  CHECK(json_text(json) ==
        "{\n  \"z\": 1,\n  \"a\": [\n    true,\n    0.5,\n    null\n  ],\n  \"id\": null\n}\n");
}

TEST_CASE("Any bytes become a JSON string that cannot steer a terminal") {
  CHECK(json_text("\"\x1b\xff\xc2\x9b") == "\"\\\"\\u001b\\ufffd\\u009b\"\n");
}

}  // namespace
}  // namespace lakesim
