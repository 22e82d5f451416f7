// Loads: the calls that fetch values, with their retries, and the storing of what they bring. A
// load belongs to no query, so refreshes are loads too, and any number of queries can wait for one.
#pragma once

#include <boost/container/small_vector.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "sim/object_pool.h"
#include "sim/world.h"

namespace lakesim {

// Something that waits for loads.
struct Requester {
  std::int64_t awaited = 0;  // How many answers it still lacks.
  bool call_failed = false;
};

// What the keys of a load have in common.
struct LoadTerms {
  Node* node = nullptr;
  Table* table = nullptr;
  const CachingRule* rule = nullptr;
  Tier tier = Tier::schema;
  bool cached = true;
  bool in_background = false;
  Duration ttl{};  // The rule's, unless the query has its own.

  // Where the calls are counted, for the tier and for the stream of the query that asked. Both are
  // null if that query is not measured. A background load ignores them and goes by the clock.
  Tally* tally = nullptr;
  Tally* stream_tally = nullptr;
};

struct Load {
  struct Item {
    LakeKey key;
    KeyId id;                 // If it is cached.
    Ref<Resource> resource;   // Keeps the key from being reused.
    std::uint32_t epoch = 0;  // The slot's, when the value was taken.
    Served served;
  };
  struct Waiter {
    Requester* requester;
    Served* into;  // Null if it wants no value.
    std::uint32_t item;
  };

  std::uint32_t number = 0;
  std::uint32_t serial = 0;  // Changes with each try, so that news of an earlier one is ignored.
  LoadTerms terms;
  boost::container::small_vector<Item, 1> items;
  boost::container::small_vector<Waiter, 1> waiters;
  std::int64_t bare_calls = 0;  // Of a load with no items: how many calls it makes, one by one.
  std::int64_t attempts = 0;
  bool started = false;
  Time launched_at{};
};

class Loader final : Service::Caller {
 public:
  // `resume` is called when a requester awaits nothing more, never from within another call here.
  Loader(World& world, RandomKey seed, std::function<void(Requester&)> resume);

  // The terms that the policy gives, for a load that no query has asked for.
  LoadTerms terms_of(Node& node, Table& table, Tier tier) const {
    const CachingRule& rule = world_->rule(table, tier);
    return {.node = &node,
            .table = &table,
            .rule = &rule,
            .tier = tier,
            .cached = rule.enabled,
            .ttl = rule.freshness.ttl};
  }

  // Gathers keys into loads, as many to each as one call takes. The caller must end with `flush`.
  class Batcher {
   public:
    // `terms` must outlive the batcher.
    Batcher(Loader& loader, const LoadTerms& terms) : loader_(&loader), terms_(&terms) {}

    // `id` matters only if the terms are cached. Returns the key's load; it is the last item.
    Load& add(LakeKey key, KeyId id);
    void flush();

    std::int64_t loads() const { return loads_; }

   private:
    Loader* loader_;
    const LoadTerms* terms_;
    Load* open_ = nullptr;
    std::int64_t loads_ = 0;
  };

  static void wait_for(Load& load, std::uint32_t item, Requester& requester, Served& into) {
    ++requester.awaited;
    load.waiters.emplace_back(&requester, &into, item);
  }

  // Reloads cached keys of one table in the background.
  void refresh(LoadTerms terms, std::span<const KeyId> ids);

  // Makes calls that load nothing, and has the requester wait for them.
  void make_calls(const LoadTerms& terms, std::int64_t calls, Requester& requester);

  // Looks up a key, and stores its present value after a miss. No call is made for it, and nothing
  // is counted. With `replace_outdated`, an outdated hit is replaced too.
  struct Probed {
    Found found = Found::cold;
    Ref<Version> cached;  // What a hit found.
  };
  Probed look_up_at_once(Node& node, Table& table, Tier tier, LakeKey key, bool replace_outdated);

 private:
  static std::uint64_t ticket_of(const Load& load) {
    return std::uint64_t{load.serial} << 32 | load.number;
  }
  Load* load_of(std::uint64_t ticket);
  Tally* tally_of(const Load& load);

  Load& new_load(const LoadTerms& terms);
  void launch(Load& load);
  void attempt(Load& load);
  bool waits_for_marker(Load& load);
  CallSize size_of(const Load& load);
  void retry(Load& load);
  void keep(const LoadTerms& terms, const Load::Item& item);
  Lifetime lifetime_of(const LoadTerms& terms, const Load::Item& item);
  void drop_dependent_entries(Node& node, const Table& table);
  void finish(Load& load, bool succeeded);

  void on_start(std::uint64_t ticket) override;
  void on_end(std::uint64_t ticket) override;
  void on_retry(std::uint64_t ticket);
  void on_timeout(std::uint64_t ticket);
  void on_failure(std::uint64_t ticket);

  World* world_;
  Random random_;
  std::function<void(Requester&)> resume_;
  bool has_dependent_entries_ = false;  // Whether some rule has `dropped_with_schema`.
  ObjectPool<Load> loads_;
  Node::Probes probes_;
};

}  // namespace lakesim
