#include "experiment/engines/presets.h"

#include <string_view>
#include <utility>

#include "base/config/options.h"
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
  base.location = given.location;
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

// A group's TTL wakes a tier for that group alone. Requires that the policy has been laid over.
void wake_for_groups(Setting& expanded, Tier tier, const Setting& policy) {
  const std::string in_tier = "tiers." + std::string(name_of(tier)) + ".";
  const auto sets = [&](const Setting& keys, const std::string& key) {
    return keys.find(key) != nullptr || keys.find_path(in_tier + key) != nullptr;
  };
  Setting* groups = expanded.find("tables");
  if (groups == nullptr || sets(policy, "enabled") ||
      expanded.find_path(in_tier + "ttl") == nullptr ||
      expanded.find_path(in_tier + "enabled") == nullptr) {
    return;
  }
  for (Setting& group : groups->children) {
    if (sets(group, "ttl") && !sets(group, "enabled")) {
      group.put_path(in_tier + "enabled", Setting::of("true"));
    }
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

Setting expand_preset(const Setting& policy, const Setting* shared_reader) {
  const Setting* name = policy.find("preset");
  if (name == nullptr) {
    return policy;
  }
  Setting expanded = preset_settings()[at_location(
      name->location, "preset", [&] { return index_of_word(text_of(*name), preset_names()); })];
  for (const Tier tier : all_of<Tier>()) {
    yield_to_policy(*expanded.find("tiers")->find(name_of(tier)), tier, policy);
  }
  if (shared_reader != nullptr) {
    Setting keys = *shared_reader;
    keys.erase("preset");
    lay_over(*expanded.find("reader"), keys);
  }
  lay_over(expanded, policy);
  for (const Tier tier : all_of<Tier>()) {
    wake_for_groups(expanded, tier, policy);
  }
  expanded.name = policy.name;
  return expanded;
}

}  // namespace lakesim
