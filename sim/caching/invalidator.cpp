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

void invalidate_table(Node& node, const Table& table, Tier tier, const CachingRule& rule) {
  for (const KeyId id : node.take_ids_of(table, tier)) {
    invalidate_entry(node, tier, id, rule);
  }
}

Invalidator::Invalidator(World& world, RandomKey seed)
    : world_(&world), polling_(&world.caches.policy->events), followers_(world.nodes.size()) {
  bool polls = false;
  world.caches.for_each_rule([&](const CachePlan::PlacedRule& each) {
    listens_ = listens_ || !each.rule->invalidate_on.empty();
    polls = polls || each.rule->invalidates_on(Invalidation::events);
  });
  Random phases(seed);
  for (std::size_t node = 0; polls && node < followers_.size(); ++node) {
    world.kernel.schedule<&Invalidator::poll>(
        from_seconds(to_seconds(polling_->poll) * phases.uniform()), Phase::completion, this, node);
  }
}

void Invalidator::invalidate(Node& node, Tier tier, LakeKey key) {
  const Table& table = world_->lake.table_of(tier, key);
  const CachingRule& rule = world_->rule(table, tier);
  if (tier == Tier::partition_names &&
      world_->planning().names_by == PlanningRules::NamesBy::predicate) {
    invalidate_table(node, table, tier, rule);
  } else if (const auto id = node.known_id(tier, key)) {
    invalidate_entry(node, tier, *id, rule);
  }
}

void Invalidator::on_own_write(Table& table, std::optional<LakeKey> partition,
                               const Author& author) {
  Node& node = world_->node_writing(table, author.seed);
  for (const Tier tier : all_of<Tier>()) {
    const CachingRule& rule = world_->rule(table, tier);
    const bool heeds =
        author.action == Action::refresh_table || rule.invalidates_on(Invalidation::own_writes);
    const OwnWriteScope scope = heeds ? rule.own_writes.of(author.action) : OwnWriteScope::nothing;
    if (scope == OwnWriteScope::table) {
      invalidate_table(node, table, tier, rule);
    } else if (scope == OwnWriteScope::partition) {
      if (const auto key = world_->lake.key_about(tier, table, partition)) {
        invalidate(node, tier, *key);
      }
    }
  }
}

void Invalidator::on_change(Tier tier, LakeKey key, const Author& author) {
  if (!listens_) {
    return;
  }
  const Table& table = world_->lake.table_of(tier, key);
  const CachingRule& rule = world_->rule(table, tier);
  if (rule.invalidates_on(Invalidation::perfect)) {
    for (Node& node : world_->nodes) {
      invalidate(node, tier, key);
    }
    return;
  }
  if (author.is_engine && rule.invalidates_on(Invalidation::own_writes) &&
      rule.own_writes.of(author.action) != OwnWriteScope::nothing) {
    invalidate(world_->node_writing(table, author.seed), tier, key);
  }
  if (author.tells_metastore && rule.invalidates_on(Invalidation::events)) {
    notices_.push_back({world_->kernel.now() + polling_->lag, tier, key, author.seed,
                        world_->lake.resource(tier, key)});
  }
}

void Invalidator::poll(std::uint64_t node) {
  world_->kernel.schedule<&Invalidator::poll>(world_->kernel.now() + polling_->poll,
                                              Phase::completion, this, node);
  if (!followers_[node].polling) {
    const Bin bin = world_->recorder.bin_now();
    followers_[node].polling = world_->call(Call::get_table, *this, node, {},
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
    const Notice& notice = notices_[follower.applied - first_notice_];
    if (!Random(notice.seed.with("loss").with(node)).chance(polling_->loss.fraction)) {
      invalidate(world_->nodes[node], notice.tier, notice.key);
    }
  }
  const std::uint64_t needed = std::ranges::min(followers_, {}, &Follower::applied).applied;
  for (; first_notice_ < needed; ++first_notice_) {
    notices_.pop_front();
  }
}

}  // namespace lakesim
