// How long a cached value is trusted.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/config/options.h"
#include "base/random.h"
#include "base/units.h"

namespace lakesim {

enum class Expire : std::uint8_t { after_write, after_access };
constexpr std::array<std::string_view, 2> names_of(Expire /*any*/) {
  return {"after_write", "after_access"};
}

enum class Purge : std::uint8_t { eager, lazy };
constexpr std::array<std::string_view, 2> names_of(Purge /*any*/) { return {"eager", "lazy"}; }

// A freshness rule as it applies to one entry.
struct Lifetime {
  Duration ttl = kNever;
  Duration refresh_after = kNever;
  Expire expire = Expire::after_write;
  Purge purge = Purge::eager;
};

// What a cache can know, when it loads a key, of how often the key changes.
struct ChangeHistory {
  Duration unchanged_for{};       // Since the value was written.
  Duration watched_for{};         // Since this cache first loaded the key.
  std::int64_t changes_seen = 0;  // Loads that found another value than the load before.
};

// A TTL in proportion to how long the key tends to stay unchanged. `age` is the Alex protocol
// (Gwertzman and Seltzer, USENIX 1996).
struct AdaptiveTtl {
  enum class By : std::uint8_t { age, change_rate };
  friend constexpr std::array<std::string_view, 2> names_of(By /*any*/) {
    return {"age", "change_rate"};
  }

  By by = By::age;
  Share factor{0.1};
  Duration min = std::chrono::seconds(10);

  void declare(Options& options);
};

struct Freshness {
  Duration ttl = kNever;
  Expire expire = Expire::after_write;
  Purge purge = Purge::eager;
  Share ttl_jitter;
  std::optional<AdaptiveTtl> adaptive_ttl;
  Duration refresh_after = kNever;

  void declare(Options& options);

  // The lifetime of an entry that is loaded now. Its TTL never exceeds `ttl`. It draws from
  // `random` only if there is jitter.
  Lifetime lifetime(const ChangeHistory& history, Random& random) const;

  bool never_ages() const { return ttl == kNever && refresh_after == kNever && !adaptive_ttl; }

  // The lifetime that all entries share, or nothing if it varies among them.
  std::optional<Lifetime> fixed_lifetime() const;
};

}  // namespace lakesim
