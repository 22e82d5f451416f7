#include "report/schema/reference.h"

#include "experiment/scenario/scenario.h"
#include "io/input.h"
#include "report/schema/json_schema.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

void check_described(const Shape& shape, const std::string& page) {
  INFO(shape.name);
  CHECK((shape.help.find('|') != std::string::npos || page.find(shape.help) != std::string::npos));
  for (const Shape& part : shape.parts) {
    check_described(part, page);
  }
}

TEST_CASE("the reference pages and the schema are up to date") {
  const auto holds = [](std::string_view file, const std::string& text) {
    return read_text(source_path(file), 1 << 24) == text;
  };
  INFO("run scripts/renew-reference");
  CHECK(holds("docs/keys.md", key_reference({})));
  CHECK(holds("docs/metrics.md", metric_reference()));
  CHECK(holds("docs/scenario.schema.json", scenario_json_schema({})));
}

TEST_CASE("the reference describes every key, and a shared one only once") {
  const std::string page = key_reference({});
  check_described(Codec<Scenario>::shape(), page);
  for (const std::string key : {"lognormal", "poisson", "latest", "coalesce", "rate_limit"}) {
    const std::string row = "\n| `" + key + "` |";
    INFO(key);
    CHECK(page.find(row) != std::string::npos);
    CHECK(page.find(row) == page.rfind(row));
  }
}

TEST_CASE("keys that are laid over others have no defaults of their own") {
  const auto has_default = [](const Shape& key) { return !key.initial.text.empty(); };
  CHECK(std::ranges::any_of(Codec<TierSettings>::shape().parts, has_default));
  CHECK(std::ranges::none_of(Codec<Overlay<TierSettings>>::shape().parts, has_default));
  CHECK(std::ranges::none_of(Codec<GroupRules>::shape().parts, has_default));
}

}  // namespace
}  // namespace lakesim
