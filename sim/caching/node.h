// One node's caches, with the values that they hold and the memory that those take.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/big_vector.h"
#include "base/gauge.h"
#include "policies/cache.h"
#include "sim/caching/policy.h"
#include "sim/lake/lake.h"
#include "sim/measuring/recorder.h"

namespace lakesim {

struct Load;

// A value, and when it was taken from the lake. The value is null only if its load failed.
struct Served {
  Ref<Version> value;
  Time fetched_at{};
};

// What a node knows of one key, whether or not it holds a value.
struct Slot {
  Ref<Resource> resource;   // While a value is held, so that the key is not reused.
  Load* load = nullptr;     // The latest load under way that a look-up may wait for.
  std::uint32_t item = 0;   // This key's place in that load.
  std::uint32_t loads = 0;  // All the loads of this key that are under way.
  std::uint32_t epoch = 0;  // Changes when the key is invalidated.
  LakeKey key = 0;
  LakeKey table = 0;  // Set only if the tier's ids are kept by table.
  std::uint16_t group = 0;
  Tier tier = Tier::schema;
  Found miss : 3 = Found::cold;  // Why a look-up misses, while no value is held.
  bool listed : 1 = false;       // Whether its id is in its account's list.
  bool is_spare : 1 = false;     // Whether its id waits to be given to another key.
};

// What a node has seen of one key's changes, for a TTL that adapts to them.
struct ChangesSeen {
  bool loaded_before = false;
  std::uint32_t count = 0;
  Time first_loaded{};
  Time last_born{};
};

// A cache knows a key by a dense id. Most policies need to know nothing of a key that they do not
// hold. Under those, the id of such a key goes to another, so that the arrays indexed by id stay as
// small as the cache's content, and the node keeps only the reason why the key now misses.
class Node {
 public:
  // One budget. Its vectors are indexed by KeyId.
  struct Store {
    std::unique_ptr<Cache> cache;
    BigVector<Served> values;
    BigVector<Slot> slots;
    BigVector<ChangesSeen> changes;  // Empty unless some TTL is adaptive.
    std::vector<KeyId> idle;         // Ids that may have fallen out of use since the last look-up.
    std::vector<KeyId> spare;

    bool is_in_use(KeyId id) const { return values[id].value || slots[id].loads > 0; }
  };

  Node(int number, const CachePlan& plan, Lake& lake, const Kernel& kernel, Recorder& recorder);

  int number() const { return number_; }
  Store& store_of(Tier tier) { return *store_of_[tier]; }

  // What a probe found for each of its keys. For a miss, the key's Slot has the reason. The id of a
  // key that is neither held nor being loaded is valid only until the next probe.
  struct Probes {
    std::vector<KeyId> ids;  // Both only grow, so they may be longer than the keys.
    std::vector<Found> found;
  };

  // Looks up some of one table's keys.
  void probe(Tier tier, const Table& table, std::span<const LakeKey> keys, Duration max_age,
             Probes& probes);

  std::optional<KeyId> known_id(Tier tier, LakeKey key) const;

  // The ids of a group's keys in a tier that are held or being loaded. Requires a policy that
  // refreshes on a schedule.
  const std::vector<KeyId>& ids_in_use(std::uint32_t group, Tier tier);

  // The ids of a table's keys in a tier that may be held or being loaded, for a caller that is
  // about to invalidate them all.
  std::vector<KeyId> take_ids_of(const Table& table, Tier tier);

  // Makes `load`, whose next item the key will be, the one that look-ups wait for.
  void begin_load(Tier tier, KeyId id, Load& load, std::uint32_t item);
  void end_load(Tier tier, KeyId id, const Load& load);

  // Frees whatever has expired by now. Required before `keep`.
  void settle();
  void keep(Tier tier, KeyId id, const Served& served, Ref<Resource> resource, Bytes weight,
            const Lifetime& lifetime);
  void invalidate(Tier tier, KeyId id);
  void restart();

  // Forgets all that is known of a key whose resource has gone.
  void forget(const ResourceKeys::Retired& retired);

  // The same for a partition. Requires that it is neither held nor being loaded.
  void forget_partition(LakeKey key);

  // Adds `share` of the memory used since the last call to `bin`, and reports the present levels.
  void account(Bin bin, double share);

  // For the Prefetcher: what is known of a key, and after that the entries of those that are held.
  void prefetch_record(Tier tier, LakeKey key) const {
    if (key < records_[tier].size()) {
      prefetch_item(records_[tier][key]);
    }
  }
  void prefetch_entries(Tier tier, std::span<const LakeKey> keys);

  // For background refreshes.
  std::int64_t refreshes_running = 0;
  std::deque<Load*> refreshes_waiting;
  std::vector<Time> last_read;  // By the table's key; kept only if some rule has `refresh_idle`.

 private:
  struct Account {
    Gauge entries;
    Gauge bytes;
    std::vector<KeyId> ids;  // All that are in use, and some that were.
  };

  struct MemoryUse {
    MemoryLevel now;
    MemoryLevel reported;  // The highest levels that the recorder has counted.
  };

  using IdsByTable = absl::flat_hash_map<LakeKey, absl::flat_hash_set<KeyId>>;

  // What is known of a key: kFirstId plus its id or, if it has none, the Found that says why it
  // misses.
  using KeyRecord = std::uint32_t;
  static constexpr KeyRecord kFirstId = static_cast<KeyRecord>(Found::hit);

  KeyId give_id(Store& store, Tier tier, const Table& table, LakeKey key);
  void take_back_idle_ids(Store& store);
  void forget(Tier tier, KeyId id);
  void enlist(Slot& slot, KeyId id);
  void enlist_by_table(Slot& slot, KeyId id);
  void collect_departures(Store& store) {
    if (!store.cache->departures().empty()) {
      apply_departures(store);
    }
  }
  void apply_departures(Store& store);
  void change_level(const Slot& slot, std::int64_t entries, std::int64_t bytes, Time at);
  void report_memory(std::size_t scope);

  int number_;
  Lake* lake_;
  const Kernel* kernel_;
  Recorder* recorder_;
  bool lists_ids_ = false;  // In the accounts, for refreshes on a schedule.
  bool has_adaptive_ttl_ = false;
  bool reuses_ids_ = true;
  std::vector<Store> stores_;
  PerTier<Store*> store_of_{};
  PerTier<BigVector<KeyRecord>> records_;            // By LakeKey.
  std::vector<PerTier<Account>> accounts_;           // By group.
  PerTier<std::optional<IdsByTable>> ids_by_table_;  // Kept from the first time that it is needed.
  std::vector<KeyId> prefetched_;
  std::vector<MemoryUse> memory_;  // By the recorder's scope.
};

}  // namespace lakesim
