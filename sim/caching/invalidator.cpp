#include "sim/caching/invalidator.h"

#include <algorithm>

#include "sim/caching/loader.h"

namespace lakesim {

void invalidate_entry(Node& node, Tier tier, KeyId id, const CachingRule& rule) {
  node.invalidate(tier, id);
  Slot& slot = node.store_of(tier).slots[id];
  if (slot.load != nullptr && slot.load->started && rule.discards_overlapping_loads()) {
    slot.load = nullptr;
  }
}

Invalidator::Invalidator(World& world, RandomKey key)
    : world_(&world), polling_(&world.caches.policy->events), followers_(world.nodes.size()) {
  bool polls = false;
  for (const PerTier<CachingRule>& rules : world.caches.rules) {
    for (const CachingRule& rule : rules) {
      listens_ = listens_ || !rule.invalidate_on.empty();
      polls = polls || rule.invalidates_on(Invalidation::events);
    }
  }
  Random phases(key);
  for (std::size_t node = 0; polls && node < followers_.size(); ++node) {
    world.kernel.schedule<&Invalidator::poll>(
        from_seconds(to_seconds(polling_->poll) * phases.uniform()), Phase::completion, this, node);
  }
}

void Invalidator::invalidate(Node& node, const Change& change) {
  if (const auto id = node.known_id(change.tier, change.key)) {
    invalidate_entry(node, change.tier, *id,
                     world_->rule(world_->lake.table_of(change.tier, change.key), change.tier));
  }
}

void Invalidator::on_change(const Change& change) {
  if (!listens_) {
    return;
  }
  const Table& table = world_->lake.table_of(change.tier, change.key);
  const CachingRule& rule = world_->rule(table, change.tier);
  if (rule.invalidates_on(Invalidation::perfect)) {
    for (Node& node : world_->nodes) {
      invalidate(node, change);
    }
    return;
  }
  if (change.author.is_engine && rule.invalidates_on(Invalidation::own_writes)) {
    std::uint64_t turn = change.author.key.bits;  // All of a write's changes go to one node.
    invalidate(world_->route(table.id, change.author.key, turn), change);
  }
  if (change.author.tells_metastore && rule.invalidates_on(Invalidation::events)) {
    notices_.push_back(
        {world_->kernel.now() + polling_->lag, change,
         change.tier == Tier::files ? &world_->lake.directory(change.key) : nullptr});
  }
}

void Invalidator::poll(std::uint64_t node) {
  world_->kernel.schedule<&Invalidator::poll>(world_->kernel.now() + polling_->poll,
                                              Phase::completion, this, node);
  if (!followers_[node].polling) {
    const Bin bin = world_->recorder.bin_now();
    followers_[node].polling = world_->call(world_->metastore, *this, node, {},
                                            bin ? &world_->recorder.tally(*bin) : nullptr, true);
  }
}

void Invalidator::on_start(std::uint64_t node) {
  const auto hidden = std::ranges::partition_point(
      notices_, [&](const Notice& each) { return each.visible_at <= world_->kernel.now(); });
  followers_[node].fetched = first_notice_ + (hidden - notices_.begin());
}

void Invalidator::on_end(std::uint64_t node) {
  Follower& follower = followers_[node];
  follower.polling = false;
  if (follower.applied == follower.fetched) {
    return;
  }
  for (; follower.applied < follower.fetched; ++follower.applied) {
    const Change& change = notices_[follower.applied - first_notice_].change;
    if (!Random(change.author.key.with("loss").with(node)).chance(polling_->loss.fraction)) {
      invalidate(world_->nodes[node], change);
    }
  }
  const std::uint64_t needed = std::ranges::min(followers_, {}, &Follower::applied).applied;
  for (; first_notice_ < needed; ++first_notice_) {
    notices_.pop_front();
  }
}

}  // namespace lakesim
