// The two kinds of object that the lake hands out: versions, which are the values that caches hold,
// and resources, which are what cache keys name. Both are reference-counted, and live only while a
// cache, a query or the lake refers to them.
#pragma once

#include <boost/polymorphic_cast.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include <cstdint>
#include <vector>

#include "base/big_vector.h"
#include "base/units.h"
#include "workloads/tier.h"

namespace lakesim {

// The keys of each tier are numbered from 0, in the order in which they are first needed.
using LakeKey = std::uint32_t;

template <class T>
using Ref = boost::intrusive_ptr<T>;

// A value as it stood between two writes. It never changes, except that the write that replaces it
// records the time in `superseded_at`. Comparing that with a query's arrival tells if it is stale.
struct Version : boost::intrusive_ref_counter<Version, boost::thread_unsafe_counter> {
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

  // The answer "there is no such thing". Unlike a failed load, it can be cached and go stale.
  bool is_absent = false;
  Time superseded_at = kNever;
  Time born;
};

struct Table;

// Something of a table's that can be looked up, such as a directory or a filtered list of names.
// It has a key in its tier for as long as it lives. It is itself a Version, because one tier's
// value is often the next tier's key: a partition's value is the directory that is listed next.
struct Resource : Version {
  Resource(Time written, Table& owner, Tier in_tier);
  ~Resource() override;

  // What a call for it would return now.
  virtual Version& fetch() = 0;

  // How many items, such as names or files, one of its values holds. Weight and latency follow.
  virtual std::int64_t items_in(const Version& /*value*/) const { return 1; }

  Table* table;
  LakeKey key = 0;
  Tier tier;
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

  // One more than the tier's highest key so far.
  std::size_t count(Tier tier) const { return tiers_[tier].resources.size(); }

  // Resources call these as they are made and destroyed.
  LakeKey assign(Resource& resource);
  void retire(const Resource& resource) noexcept;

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
};

}  // namespace lakesim
