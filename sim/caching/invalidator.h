// How nodes learn of writes, and drop what those have changed: from the metastore's events, from
// making the writes themselves, or at once and without fail, which is a bound that no engine
// reaches.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "sim/lake/editor.h"
#include "sim/world.h"

namespace lakesim {

// Removes an entry. If the rule says so, a load that has already taken its value is then neither
// kept nor waited for by later look-ups.
void invalidate_entry(Node& node, Tier tier, KeyId id, const CachingRule& rule);

// Does that for all of a table's entries in one tier.
void invalidate_table(Node& node, const Table& table, Tier tier, const CachingRule& rule);

class Invalidator final : public LakeListener, Service::Caller {
 public:
  Invalidator(World& world, RandomKey seed);

  void on_change(Tier tier, LakeKey key, const Author& author) override;
  void on_own_write(Table& table, std::optional<LakeKey> partition, const Author& author) override;

  // The nodes have heard of every change that was made before this time.
  Time heard_until() const {
    return notices_.empty() ? kNever : notices_.front().visible_at - polling_->lag;
  }

 private:
  struct Notice {
    Time visible_at;
    Tier tier;
    LakeKey key;
    RandomKey seed;          // The write's.
    Ref<Resource> resource;  // Keeps the key from being reused.
  };

  // How far a node has come through the events. Notices are numbered from the start of the run.
  struct Follower {
    std::uint64_t applied = 0;
    std::uint64_t fetched = 0;
    bool polling = false;
  };

  void invalidate(Node& node, Tier tier, LakeKey key);
  void poll(std::uint64_t node);
  void on_start(std::uint64_t node) override;
  void on_end(std::uint64_t node) override;

  World* world_;
  const EventPolling* polling_;
  bool listens_ = false;
  std::deque<Notice> notices_;
  std::uint64_t first_notice_ = 0;
  std::vector<Follower> followers_;
};

}  // namespace lakesim
