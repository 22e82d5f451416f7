// How nodes hear of writes: from the metastore's events, from making them, or by magic.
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

class Invalidator final : Service::Caller {
 public:
  Invalidator(World& world, RandomKey key);

  void on_change(const Change& change);

 private:
  struct Notice {
    Time visible_at;
    Change change;
    Ref<Directory> directory;  // Keeps a listing's key from being reused.
  };

  // A node's place in the events. Notices are numbered from the start of the run.
  struct Follower {
    std::uint64_t applied = 0;
    std::uint64_t fetched = 0;
    bool polling = false;
  };

  void invalidate(Node& node, const Change& change);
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
