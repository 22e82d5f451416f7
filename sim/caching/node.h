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
  std::uint32_t epoch = 0;  // How often the key has been invalidated.
  LakeKey key = 0;
  std::uint16_t group = 0;
  Tier tier = Tier::schema;
  bool listed = false;  // Whether its id is in its account's list.

  // For a TTL that adapts to the changes seen.
  bool loaded_before = false;
  std::uint32_t changes_seen = 0;
  Time first_loaded{};
  Time last_born{};
};

class Node {
 public:
  // One budget. Its vectors are indexed by KeyId.
  struct Store {
    std::unique_ptr<Cache> cache;
    BigVector<Served> values;
    BigVector<Slot> slots;
  };

  Node(int number, const CachePlan& plan, Lake& lake, const Kernel& kernel, Recorder& recorder);

  int number() const { return number_; }
  Store& store_of(Tier tier) { return stores_[budget_of_[tier]]; }

  // The cache's ids for some of one table's keys, given out on first use. `ids` has room for them.
  void ids_of(Tier tier, const Table& table, std::span<const LakeKey> keys, std::span<KeyId> ids);
  std::optional<KeyId> known_id(Tier tier, LakeKey key) const;

  // The ids of a group's keys in a tier that are held or being loaded.
  const std::vector<KeyId>& ids_in_use(std::uint32_t group, Tier tier);

  // The ids of a table's keys in a tier that may be held or being loaded, for a caller that is
  // about to invalidate them all.
  std::vector<KeyId> take_ids_of(const Table& table, Tier tier);

  // Makes `load`, whose next item the key will be, the one that look-ups wait for.
  void begin_load(Tier tier, KeyId id, Load& load, std::uint32_t item);

  void probe(Tier tier, std::span<const KeyId> ids, Duration max_age, std::span<Found> found);

  // Frees whatever has expired by now. Required before `keep`, for peaks to be true.
  void settle();
  void keep(Tier tier, KeyId id, const Served& served, Bytes weight, const Lifetime& lifetime);
  void invalidate(Tier tier, KeyId id);
  void restart();

  // Forgets all that is known of a key whose resource has gone.
  void forget(const ResourceKeys::Retired& retired);

  // Adds `share` of the memory used since the last call to `bin`, and reports the present levels.
  void account(Bin bin, double share);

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

  using IdsByTable = absl::flat_hash_map<LakeKey, absl::flat_hash_set<KeyId>>;

  void forget(Tier tier, KeyId id);
  void enlist(Slot& slot, KeyId id);
  void collect_departures(Store& store);
  void change_level(const Slot& slot, std::int64_t entries, std::int64_t bytes, Time at);

  int number_;
  Lake* lake_;
  const Kernel* kernel_;
  Recorder* recorder_;
  PerTier<std::size_t> budget_of_;
  std::vector<Store> stores_;
  PerTier<BigVector<KeyId>> ids_;                    // By LakeKey: one more than the id, or 0.
  std::vector<PerTier<Account>> accounts_;           // By group.
  PerTier<std::optional<IdsByTable>> ids_by_table_;  // Kept from the first time that it is needed.
  std::vector<MemoryLevel> levels_;                  // By the recorder's scope.
};

}  // namespace lakesim
