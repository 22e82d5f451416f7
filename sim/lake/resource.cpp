#include "sim/lake/resource.h"

#include <utility>

#include "sim/lake/lake.h"

namespace lakesim {

Resource::Resource(Time written, Table& owner, Tier in_tier, LakeKey reserved_key)
    : Version(written), tier(in_tier), table(&owner) {
  key = owner.lake->resource_keys().assign(*this, reserved_key);
}

Resource::~Resource() { table->lake->resource_keys().retire(*this); }

ResourceKeys::ResourceKeys(std::size_t groups) {
  for (OfTier& tier : tiers_) {
    tier.spare.resize(groups);
  }
}

LakeKey ResourceKeys::assign(Resource& resource, LakeKey reserved_key) {
  OfTier& tier = tiers_[resource.tier];
  if (reserved_key != kNoLakeKey) {
    tier.resources[reserved_key] = &resource;
    return reserved_key;
  }
  std::vector<LakeKey>& spare = tier.spare[resource.table->group];
  if (!spare.empty()) {
    const LakeKey key = spare.back();
    spare.pop_back();
    tier.resources[key] = &resource;
    return key;
  }
  // `retire` runs in a destructor, so it must never need more memory.
  if (++all_keys_ > retired_.capacity()) {
    retired_.reserve(2 * all_keys_);
  }
  tier.resources.push_back(&resource);
  return static_cast<LakeKey>(tier.resources.size() - 1);
}

void ResourceKeys::retire(const Resource& resource) noexcept {
  if (!is_closed_ && std::exchange(tiers_[resource.tier].resources[resource.key], nullptr)) {
    retired_.push_back({resource.tier, resource.key, resource.table});
  }
}

ResourceKeys::Retired ResourceKeys::take_retired() {
  const Retired last = retired_.back();
  retired_.pop_back();
  return last;
}

void ResourceKeys::reuse(const Retired& retired) {
  tiers_[retired.tier].spare[retired.table->group].push_back(retired.key);
}

}  // namespace lakesim
