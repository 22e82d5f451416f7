#include "base/config/setting.h"

#include <set>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

Setting list_of(std::vector<Setting> items) {
  return {.kind = Setting::Kind::list, .children = std::move(items)};
}

Setting map_of(const std::string& name, const std::string& text) {
  Setting map = Setting::map();
  map.put(name, Setting::of(text));
  return map;
}

}  // namespace

TEST_CASE("settings that differ in any way have different identities") {
  const Setting a = Setting::of("a");
  const std::vector<Setting> settings{{},
                                      Setting::of(""),
                                      Setting::list(),
                                      Setting::map(),
                                      a,
                                      list_of({a}),
                                      list_of({a, a}),
                                      list_of({list_of({a}), a}),
                                      list_of({list_of({a, a})}),
                                      list_of({Setting::of("a;0:\x01"
                                                           "1:a")}),
                                      map_of("a", "bc"),
                                      map_of("ab", "c"),
                                      map_of("b", "bc")};
  std::set<std::string> identities;
  for (const Setting& setting : settings) {
    identities.insert(setting.identity());
  }
  CHECK(identities.size() == settings.size());
}

TEST_CASE("a setting's identity does not depend on where it was typed") {
  Setting elsewhere = map_of("ttl", "15m");
  elsewhere.children.front().location = {"other.yaml", 7};
  CHECK(elsewhere.identity() == map_of("ttl", "15m").identity());
}

}  // namespace lakesim
