// The one implementation of Cache, as a template over the eviction policy.
//
// Invariant: a key is held if and only if the eviction policy has it, and `used_` is the sum of the
// costs of the held keys. Between calls it is at most the capacity.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/big_vector.h"
#include "policies/cache.h"
#include "policies/eviction.h"
#include "policies/eviction/lru.h"
#include "policies/expiry_queue.h"

namespace lakesim {

template <Eviction Policy>
class BasicCache final : public Cache {
 public:
  explicit BasicCache(const Capacity& capacity)
      : BasicCache(capacity, make_policy(cost_limit(capacity))) {}

  // For a policy that needs more than the capacity to be constructed.
  BasicCache(const Capacity& capacity, Policy policy)
      : capacity_(cost_limit(capacity)),
        by_bytes_(capacity.unit == Capacity::Unit::bytes),
        policy_(std::move(policy)) {}

  void grow_to(std::size_t count) override {
    if (count > states_.size()) {
      states_.resize(count);
      weights_.resize(count);
      since_.resize(has_ages_ ? count : 0);
      policy_.grow_to(count);
    }
  }

  void probe(std::span<const KeyId> keys, Time now, Duration max_age,
             std::span<Found> found) override {
    advance_to(now);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (max_age != kNever && holds(keys[i]) && now - since_[keys[i]] >= max_age) {
        remove(keys[i], Found::expired, now, log());
      }
      found[i] = look_up(keys[i], now, log());
    }
  }

  void store(KeyId key, Bytes weight, const Lifetime& lifetime, Time now) override {
    keep_ages();
    advance_to(now);
    put(key, weight, lifetime, now, log());
  }

  void invalidate(KeyId key, Time now) override {
    advance_to(now);
    if (holds(key)) {
      remove(key, Found::invalidated, now, log());
    }
  }

  void forget(KeyId key, Time now) override {
    invalidate(key, now);
    states_[key] = {};
    policy_.forget(key);
  }

  void advance_to(Time now) override { expire(now, log()); }

  bool holds(KeyId key) const override { return states_[key].found() == Found::hit; }

  void prefetch(std::span<const KeyId> keys) const override {
    for (const KeyId key : keys) {
      prefetch_for_hit(key);
    }
  }

  void serve(const Requests& requests, Time until, const Freshness& freshness, Random& jitter,
             Usage& usage) override {
    if (freshness.never_ages() && !has_timers_ && requests.operations.empty()) {
      serve_each<false>(requests, freshness, jitter, usage);
    } else {
      keep_ages();
      serve_each<true>(requests, freshness, jitter, usage);
    }
    expire(until, charge_to(usage));
  }

 private:
  // How many requests ahead to prefetch, to hide memory latency.
  static constexpr std::size_t kLookAhead = 16;
  static constexpr std::size_t kKeysInProcessorCache = 20'000;

  // A key's state takes one byte, and an ordinary hit reads nothing else.
  struct State {
    static constexpr std::uint8_t kFoundBits = 7;
    static constexpr std::uint8_t kQueued = 8;    // It is in `expiries_`.
    static constexpr std::uint8_t kWatched = 16;  // A hit must consult `watches_`.

    // This is an enum because a plain byte may alias anything, which would block optimisation.
    enum class Bits : std::uint8_t {} bits{};

    State() = default;
    explicit State(Found found, unsigned flags = 0)
        : bits(static_cast<Bits>(static_cast<unsigned>(found) | flags)) {}
    Found found() const { return static_cast<Found>(static_cast<unsigned>(bits) & kFoundBits); }
    bool has(unsigned flag) const { return (static_cast<unsigned>(bits) & flag) != 0; }
  };

  struct Watch {
    Duration ttl{};
    Time refresh_at{};
    Expire expire = Expire::after_write;
  };

  static Cost cost_limit(const Capacity& capacity) {
    return capacity.unit == Capacity::Unit::unlimited ? std::numeric_limits<Cost>::max()
                                                      : capacity.amount;
  }

  static Policy make_policy(Cost capacity) {
    if constexpr (std::constructible_from<Policy, Cost>) {
      return Policy(capacity);
    } else {
      return Policy();
    }
  }

  // The functions below take a callback, `departed`, and call it for each entry that leaves. `log`
  // and `charge_to` make the two kinds of callback.
  auto log() {
    return [this](const Departure& departure) {
      departures_.emplace_back(departure.key, departure.reason, departure.weight, departure.at);
    };
  }

  static auto charge_to(Usage& usage) {
    return [&usage](const Departure& departure) {
      usage.change(-1, -departure.weight.count, departure.at);
    };
  }

  // Without `Timed`, the compiler leaves expiry, sets and deletes out of the loop.
  template <bool Timed>
  [[gnu::flatten]] void serve_each(const Requests requests, const Freshness& freshness,
                                   Random& jitter, Usage& usage) {
    const std::optional<Lifetime> fixed = Timed ? freshness.fixed_lifetime() : Lifetime{};
    const bool prefetches = states_.size() > kKeysInProcessorCache;
    const std::size_t prefetched_keys = prefetches ? states_.size() : 0;
    const std::size_t count = requests.keys.size();
    const std::size_t prefetch_end = prefetches ? count - std::min(count, kLookAhead) : 0;
    const bool has_operations = Timed && !requests.operations.empty();
    std::int64_t not_plain_hits = 0;
    std::uint64_t missed_bytes = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (i < prefetch_end) {
        prefetch_for_hit(requests.keys[i + kLookAhead]);
      }
      const KeyId key = requests.keys[i];
      const Time now = requests.times[i];
      if constexpr (Policy::kNeedsFuture) {
        policy_.foresee(key, requests.next_uses[i]);
      }
      if constexpr (Timed) {
        expire(now, charge_to(usage));
      }
      const KeyOperation operation = has_operations ? requests.operations[i] : KeyOperation::get;
      if (operation == KeyOperation::erase) {
        ++not_plain_hits;
        if (holds(key)) {
          remove(key, Found::invalidated, now, charge_to(usage));
        }
        continue;
      }
      const Found found = look_up<Timed>(key, now, charge_to(usage));
      if (operation == KeyOperation::get) {
        if (found == Found::hit) {
          continue;
        }
        ++usage.found[found];
        if (!Timed || found != Found::hit_refresh_due) {
          missed_bytes += requests.sizes[i].count;
        }
      }
      ++not_plain_hits;
      Lifetime lifetime = fixed ? *fixed : freshness.lifetime({}, jitter);
      if (has_operations) {
        lifetime.ttl = std::min(lifetime.ttl, requests.ttls[i]);
      }
      std::int64_t entries = 1;
      std::int64_t bytes = requests.sizes[i].count;
      put<Timed>(key, requests.sizes[i], lifetime, now, [&](const Departure& departure) {
        --entries;
        bytes -= departure.weight.count;
      });
      usage.change(entries, bytes, now);
      if (const KeyId next = policy_.likely_victim(); next < prefetched_keys) {
        prefetch_for_hit(next);
        prefetch_item(weights_[next]);
      }
    }
    usage.found[Found::hit] += static_cast<std::int64_t>(count) - not_plain_hits;
    usage.missed_bytes += static_cast<double>(missed_bytes);
  }

  void prefetch_for_hit(KeyId key) const {
    prefetch_item(states_[key]);
    policy_.prefetch(key);
  }

  // A key trace without TTLs never asks for ages, and is faster without their array.
  void keep_ages() {
    if (!std::exchange(has_ages_, true)) {
      since_.resize(states_.size());
    }
  }

  Cost cost_of(Bytes weight) const { return by_bytes_ ? weight.count : 1; }

  void expire(Time now, auto departed) {
    if (expiries_.may_be_due(now)) {
      while (const auto expiry = expiries_.due(now)) {
        remove(expiry->key, Found::expired, expiry->at, departed);
      }
    }
  }

  template <bool Timed = true>
  Found look_up(KeyId key, Time now, auto departed) {
    const State state = states_[key];
    if (state.found() != Found::hit) {
      return state.found();
    }
    if (Timed && state.has(State::kWatched)) {
      return look_up_watched(key, now, departed);
    }
    policy_.hit(key);
    return Found::hit;
  }

  Found look_up_watched(KeyId key, Time now, auto departed) {
    const Watch& watch = watches_[key];
    if (now - since_[key] >= watch.ttl) {
      remove(key, Found::expired, now, departed);
      return Found::expired;
    }
    if (watch.expire == Expire::after_access) {
      since_[key] = now;
      if (states_[key].has(State::kQueued)) {
        expiries_.cancel(key);
        expiries_.add(key, watch.ttl, now);
      }
    }
    policy_.hit(key);
    return now > watch.refresh_at ? Found::hit_refresh_due : Found::hit;
  }

  template <bool Timed = true>
  void put(KeyId key, Bytes weight, const Lifetime& lifetime, Time now, auto departed) {
    const Cost cost = cost_of(weight);
    const bool fits = capacity_ > 0 && cost <= capacity_ && policy_.accepts(key, cost);
    if (!fits || (lifetime.ttl == Duration::zero() && lifetime.purge == Purge::eager)) {
      if (holds(key)) {
        remove(key, Found::evicted, now, departed);
      }
      states_[key] = State(fits ? Found::expired : Found::evicted);
      departed({key, states_[key].found(), weight, now});
      return;
    }
    if (holds(key)) {
      release(key, Found::hit, now, departed);
      policy_.resize(key, cost);
    } else {
      policy_.announce(key, cost);
      while (!Policy::kInsertsFirst && used_ + cost > capacity_) {
        release(policy_.victim(), Found::evicted, now, departed);
      }
      policy_.insert(key, cost);
    }
    used_ += cost;
    weights_[key] = weight;
    if constexpr (Timed) {
      since_[key] = now;
    }
    states_[key] = State(Found::hit, Timed ? start_timers(key, lifetime, now) : 0);
    while (used_ > capacity_ || policy_.overflows()) {
      release(policy_.victim(), Found::evicted, now, departed);
    }
  }

  // Returns the entry's flags.
  unsigned start_timers(KeyId key, const Lifetime& lifetime, Time now) {
    unsigned flags = 0;
    if (lifetime.ttl != kNever && lifetime.purge == Purge::eager) {
      expiries_.add(key, lifetime.ttl, now);
      flags |= State::kQueued;
    }
    if (lifetime.refresh_after != kNever || lifetime.expire == Expire::after_access ||
        (lifetime.ttl != kNever && lifetime.purge == Purge::lazy)) {
      watches_.resize(states_.size());
      watches_[key] = {lifetime.ttl, now + lifetime.refresh_after, lifetime.expire};
      flags |= State::kWatched;
    }
    has_timers_ = has_timers_ || flags != 0;
    return flags;
  }

  void remove(KeyId key, Found reason, Time at, auto departed) {
    policy_.erase(key);
    release(key, reason, at, departed);
  }

  // Updates the cache's own records for an entry that the eviction policy has already removed.
  void release(KeyId key, Found reason, Time at, auto departed) {
    if (states_[key].has(State::kQueued)) {
      expiries_.cancel(key);
    }
    states_[key] = State(reason);
    used_ -= cost_of(weights_[key]);
    departed({key, reason, weights_[key], at});
  }

  Cost capacity_;
  bool by_bytes_;
  Cost used_ = 0;
  bool has_timers_ = false;  // Whether any entry has ever had a timer.
  bool has_ages_ = false;    // Whether `since_` is kept.
  Policy policy_;
  BigVector<State> states_;
  BigVector<Bytes> weights_;
  BigVector<Time> since_;     // When each was stored, or last hit if it expires after access.
  BigVector<Watch> watches_;  // Empty until an entry needs one.
  ExpiryQueue expiries_;
};

// A cache that never evicts, and so keeps no order.
std::unique_ptr<Cache> make_unlimited_cache();

// The registry entry for an eviction policy.
template <Eviction Policy>
EvictionPolicy eviction_policy(std::string name, std::string help) {
  return {std::move(name), std::move(help), Policy::kNeedsFuture,
          [](const Capacity& capacity) -> std::unique_ptr<Cache> {
            if (capacity.unit == Capacity::Unit::unlimited) {
              return make_unlimited_cache();
            }
            return std::make_unique<BasicCache<Policy>>(capacity);
          },
          std::same_as<Policy, Lru>};
}

}  // namespace lakesim
