#include "workloads/query_settings.h"

namespace lakesim {

template <>
SecondsOrDuration parse<SecondsOrDuration>(std::string_view text) {
  const bool bare = !text.empty() && text.find_first_not_of("0123456789.") == std::string::npos;
  return {parse<Duration>(std::string(text) + (bare ? "s" : ""))};
}

std::string spell(SecondsOrDuration ttl) { return spell(ttl.value); }

void QuerySettings::ForTier::declare(Options& options) {
  options.add("enabled", enabled, "`false` makes these queries bypass the tier.");
  options.add("ttl", ttl,
              "In place of the policy's TTL. The policy's `ttl_from` says how it applies.");
}

void QuerySettings::declare(Options& options) {
  for (const Tier tier : all_of<Tier>()) {
    options.add(name_of(tier), tiers[tier], "The settings for this tier.");
  }
  for (const LoggedTierNames& names : kLoggedTierNames) {
    ForTier& tier = tiers[names.tier];
    options.add(names.enable, tier.enabled, "ByteHouse's name for the tier's `enabled`.")
        .written_if(false);
    options.add(names.ttl, tier.ttl, "ByteHouse's name for the tier's `ttl`.").written_if(false);
  }
}

const QuerySettings& QuerySettings::bypass() {
  static constexpr QuerySettings kBypass = [] {
    QuerySettings settings;
    settings.tiers.fill({.enabled = false});
    return settings;
  }();
  return kBypass;
}

}  // namespace lakesim
