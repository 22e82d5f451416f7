#include "experiment/presets.h"

#include <string_view>
#include <utility>

#include "base/keys.h"
#include "io/yaml.h"
#include "workloads/query_settings.h"

namespace lakesim {
namespace {

const std::vector<Setting>& preset_settings() {
  static const std::vector<Setting> kPresets = [] {
    std::vector<Setting> presets;
    for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
#include "presets.inc"
         }) {
      presets.push_back(parse_yaml(text, "the preset " + name, false));
      presets.back().name = name;
    }
    return presets;
  }();
  return kPresets;
}

void lay_over(Setting& base, const Setting& given) {
  for (const Setting& child : given.children) {
    Setting* beneath = base.find(child.name);
    const bool merges = beneath != nullptr && beneath->kind == Setting::Kind::map &&
                        child.kind == Setting::Kind::map && child.find("preset") == nullptr;
    if (merges) {
      lay_over(*beneath, child);
    } else {
      base.put(child.name, child);
    }
  }
  base.place = given.place;
}

void yield_to_policy(Setting& preset_tier, Tier tier, const Setting& policy) {
  const auto gives = [&](const std::string& path) { return policy.find_path(path) != nullptr; };
  const bool is_dormant = preset_tier.find("ttl") != nullptr;
  if (is_dormant && (gives("ttl") || gives("tiers." + preset_tier.name + ".ttl") ||
                     gives(std::string(kByteHouseNames[tier].ttl)))) {
    preset_tier.erase("enabled");
  }
  if (gives("capacity")) {  // One shared budget has one eviction policy.
    preset_tier.erase("eviction");
  }
  for (const Setting& key : policy.children) {
    preset_tier.erase(key.name);
  }
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const Setting& preset : preset_settings()) {
    names.push_back(preset.name);
  }
  return names;
}

Setting expand_preset(const Setting& policy) {
  const Setting* name = policy.find("preset");
  if (name == nullptr) {
    return policy;
  }
  Setting expanded = preset_settings()[at_place(
      name->place, "preset", [&] { return index_of_word(text_of(*name), preset_names()); })];
  for (const Tier tier : all_of<Tier>()) {
    yield_to_policy(*expanded.find("tiers")->find(name_of(tier)), tier, policy);
  }
  lay_over(expanded, policy);
  expanded.name = policy.name;
  return expanded;
}

}  // namespace lakesim
