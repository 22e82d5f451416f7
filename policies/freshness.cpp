#include "policies/freshness.h"

#include <algorithm>

namespace lakesim {

void AdaptiveTtl::declare(Options& options) {
  options.add(
      "by", by,
      "`age`: the time since the value was written. `change_rate`: the mean time between the "
      "changes that this cache's own loads have seen.");
  options.add("factor", factor, "The TTL is this share of that time, and at most `ttl`.",
              Limits::positive());
  options.add("min", min, "The shortest TTL.");
}

void Freshness::declare(Options& options) {
  options.add("ttl", ttl, "An entry is expired at this age.", Limits::or_never());
  options.add("expire", expire, "Whether age counts from the load, or from the last hit.");
  options.add(
      "purge", purge,
      "Whether an expired entry frees its memory at once, or when it is looked up or evicted.");
  options.add(
      "ttl_jitter", ttl_jitter,
      "Each entry's TTL is shortened by a random part of this share, so that entries loaded "
      "together do not expire together.",
      Limits::fraction());
  options.add("adaptive_ttl", adaptive_ttl,
              "Gives each key a TTL that follows how often it changes.");
  options.add(
      "refresh_after", refresh_after,
      "Refresh-ahead: a hit on an entry older than this is served the old value, and starts a "
      "reload of that one key.",
      Limits::or_never());
}

Lifetime Freshness::lifetime(const ChangeHistory& history, Random& random) const {
  Duration life = ttl;
  if (adaptive_ttl) {
    const Duration stable_for = adaptive_ttl->by == AdaptiveTtl::By::age
                                    ? history.unchanged_for
                                    : history.watched_for / (history.changes_seen + 1);
    const Duration adapted = from_seconds(to_seconds(stable_for) * adaptive_ttl->factor.fraction);
    life = std::min(life, std::max(adapted, adaptive_ttl->min));
  }
  if (ttl_jitter.fraction > 0 && life != kNever) {
    life -= from_seconds(to_seconds(life) * ttl_jitter.fraction * random.uniform());
  }
  return {life, refresh_after, expire, purge};
}

std::optional<Lifetime> Freshness::fixed_lifetime() const {
  if (adaptive_ttl || (ttl_jitter.fraction > 0 && ttl != kNever)) {
    return std::nullopt;
  }
  return Lifetime{ttl, refresh_after, expire, purge};
}

}  // namespace lakesim
