// The TTLs, refresh intervals and capacities that `tune` can search: which ones a policy or an
// engine has, what they are set to, and whether the workload can tell one value from another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/space/parameter.h"
#include "analysis/tune/trials.h"
#include "experiment/engines/engine.h"

namespace lakesim {

// One setting, which gives `option` the same value in each of `tiers`.
struct Tunable {
  std::string name;
  std::string option;       // `ttl`, `refresh_after` or `capacity`.
  std::vector<Tier> tiers;  // Empty for the capacity that a policy's tiers share.
  ParameterUnit unit = ParameterUnit::seconds;
  bool can_be_off = false;
  bool can_be_endless = false;
  std::string group;  // Set if it applies to one table group alone.

  // The table format whose `tiers` these are.
  TableFormat format = TableFormat::hive;
  // The caches of other formats that a server-wide setting reaches as well.
  std::vector<FormatTier> other_caches;
  // A policy's own tiers apply to every format that has no options of its own.
  bool is_for_all_formats = false;

  // `tiers` for `format`, then `other_caches`.
  std::vector<FormatTier> caches() const;

  // The paths within a policy at which an option, such as its own or `enabled`, is set for those
  // caches.
  std::vector<std::string> paths_of(std::string_view option_name) const;
};

// The formats that the workload's tables have.
FormatList formats_in(const Workload& workload);

// The engine's tuned properties that bear on the tables of `formats`. A switch is not among them,
// but lets its TTL be off.
std::vector<Tunable> tunables_of_engine(const Engine& engine, const FormatList& formats);

// A TTL for each tier, and each capacity that the policy has or that `only` names.
std::vector<Tunable> tunables_of_policy(const Variant& variant,
                                        const std::vector<std::string>& only);

// The tiers of table groups whose caching the tunable sets.
std::vector<Account> accounts_of(const Tunable& tunable, const Workload& workload);

// Whether any of the group's tables has keys in the tunable's tiers.
bool has_keys_in(const Tunable& tunable, std::uint32_t group, const Workload& workload);

// Whether a word of --only covers the tunable. Throws InputError if it is no such word.
bool word_covers(const std::string& word, const Tunable& tunable);

// The tunable's amount under the variant's policy; the least, if its tiers differ. Nothing if the
// policy has it in another unit.
std::optional<double> amount_under(const Tunable& tunable, const Variant& variant);

// Whether queries look up, and writes supersede, a key of the tunable's tiers.
bool is_exercised(const Tunable& tunable, const Cell& cell);
bool is_superseded(const Tunable& tunable, const Variant& variant);

bool has_writes(const Model& model);

inline constexpr const char* kNoWrites =
    "the workload has no writes, so nothing can go stale and any TTL would look safe; add `writes` "
    "to the scenario, or replay a log of writes";

// Throws InputError if `path` is of a tier that no query looks up, or sets freshness with no
// writes.
void require_judgeable(const std::string& path, const Variant& variant, const Cell& cell);

// In seconds. A run shows the staleness of a TTL only if entries reach that age several times in
// it.
double longest_testable_ttl(const Period& period, bool can_go_stale);

}  // namespace lakesim
