// The two kinds of object that the lake hands out: versions, which are the values that caches hold,
// and resources, which are what cache keys name. Both are reference-counted, and live only while a
// cache, a query or the lake refers to them.
#pragma once

#include <boost/polymorphic_cast.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <cstdint>
#include <vector>

#include "base/big_vector.h"
#include "base/units.h"
#include "sim/small_object.h"
#include "workloads/tier.h"

namespace lakesim {

// The keys of each tier are numbered from 0, in the order in which they are first needed.
using LakeKey = std::uint32_t;
inline constexpr LakeKey kNoLakeKey = ~LakeKey{0};

template <class T>
using Ref = boost::intrusive_ptr<T>;

// A value as it stood between two writes. While a cache or a query holds it, it never changes,
// except that the write that replaces it records the time in `superseded_at`. Comparing that with a
// query's arrival tells if it is stale.
struct Version : SmallObject {
  explicit Version(Time written) : born(written) {}
  Version(const Version&) = delete;
  Version& operator=(const Version&) = delete;
  virtual ~Version() = default;

  // Each tier has one type of value. Builds with assertions check that T is the right one.
  template <class T>
  T& as() {
    return *boost::polymorphic_downcast<T*>(this);
  }
  template <class T>
  const T& as() const {
    return *boost::polymorphic_downcast<const T*>(this);
  }

  // When the write began that makes this value wrong. All queries misled by one write count as one
  // incident, even if the write took several steps.
  virtual Time misled_since() const { return superseded_at; }

  // How many Refs there are to it.
  std::uint32_t use_count() const { return references_; }
  friend void intrusive_ptr_add_ref(Version* version) { ++version->references_; }
  friend void intrusive_ptr_release(Version* version) {
    if (--version->references_ == 0) {
      delete version;
    }
  }

  Time superseded_at = kNever;
  Time born;

 private:
  std::uint32_t references_ = 0;

 public:
  // The answer "there is no such thing". Unlike a failed load, it can be cached and go stale.
  // It comes last, so that a derived class can use the padding that follows.
  bool is_absent = false;
};

struct Table;

// Something of a table's that can be looked up, such as a directory or a filtered list of names.
// It has a key in its tier for as long as it lives. It is itself a Version, because one tier's
// value is often the next tier's key: a partition's value is the directory that is listed next.
struct Resource : Version {
  // `reserved_key` is for one that is made again; see ResourceKeys::reserve.
  Resource(Time written, Table& owner, Tier in_tier, LakeKey reserved_key = kNoLakeKey);
  ~Resource() override;

  // What a call for it would return now.
  virtual Version& fetch() = 0;

  // How many items, such as names or files, one of its values holds. Weight and latency follow.
  virtual std::int64_t items_in(const Version& /*value*/) const { return 1; }

  // A cache has let go of its value. It may now free what it can compute again.
  virtual void shrink() {}

  Tier tier;
  Table* table;
  LakeKey key = 0;
};

// Gives each resource a key, and takes it back for reuse, so that the arrays that are indexed by
// key stay as small as the number of resources alive.
class ResourceKeys {
 public:
  // The key of a resource that has gone. Caches must forget it before it can be reused.
  struct Retired {
    Tier tier;
    LakeKey key;
    const Table* table;
  };

  explicit ResourceKeys(std::size_t groups);

  Resource& resource(Tier tier, LakeKey key) const { return *tiers_[tier].resources[key]; }

  void prefetch(Tier tier, LakeKey key) const { prefetch_item(tiers_[tier].resources[key]); }

  // One more than the tier's highest key so far.
  std::size_t count(Tier tier) const { return tiers_[tier].resources.size(); }

  // Resources call these as they are made and destroyed.
  LakeKey assign(Resource& resource, LakeKey reserved_key);
  void retire(const Resource& resource) noexcept;

  // The resource is about to be destroyed, but may be made again with its key. So the key goes to
  // no other, and caches keep what they know of it.
  void reserve(const Resource& resource) {
    tiers_[resource.tier].resources[resource.key] = nullptr;
  }

  // The run is over, so keys need no longer be taken back.
  void close() { is_closed_ = true; }

  bool has_retired() const { return !retired_.empty(); }
  Retired take_retired();
  void reuse(const Retired& retired);

 private:
  struct OfTier {
    BigVector<Resource*> resources;
    std::vector<std::vector<LakeKey>> spare;  // By table group, since caches account by group.
  };

  PerTier<OfTier> tiers_;
  std::size_t all_keys_ = 0;
  std::vector<Retired> retired_;
  bool is_closed_ = false;
};

}  // namespace lakesim
