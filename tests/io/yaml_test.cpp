#include "io/yaml.h"

#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("YAML as people save and paste it reads as clean YAML does") {
  const std::string saved = GENERATE("a:\r  b: 1\r  c:\r  - x\r", "a:\r\n  b: 1\r\n  c: [x]\r\n",
                                     "a:\n\u00a0\u00a0b:\u00a01\n \u00a0c:\n  -\u00a0x\n");
  CAPTURE(saved);
  const Scratch scratch;
  CHECK(yaml_line(read_yaml(scratch.write("s.yaml", saved))) == "{a: {b: 1, c: [x]}}");
}

TEST_CASE("a no-break space within a YAML value is kept") {
  const Scratch scratch;
  CHECK(read_yaml(scratch.write("s.yaml", "a: x\u00a0y\n")).children.at(0).text == "x\u00a0y");
}

}  // namespace lakesim
