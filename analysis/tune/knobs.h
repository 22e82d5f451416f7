// How a knob stands to a policy and a workload: which a policy has, what they are set to, and
// whether anything in the workload can tell one value from another.
#pragma once

#include <string>
#include <vector>

#include "analysis/tune/engines.h"
#include "analysis/tune/tune.h"

namespace lakesim {

// A TTL for each tier, or each tier of each group, and each capacity that the policy has or that
// `only` names.
std::vector<Knob> knobs_of_policy(const Variant& variant, const TuneRequest& request);

// Whether a word of --only covers the knob. Throws InputError if it is no such word.
bool word_covers(const std::string& word, const Knob& knob);

// The knob's amount under the variant's policy; the least, if its tiers differ. Nothing if the
// policy has it in another unit.
std::optional<double> amount_under(const Knob& knob, const Variant& variant);

// Whether queries look up, and writes supersede, a key of the knob's tiers.
bool is_exercised(const Knob& knob, const Variant& variant, const Cell& cell);
bool is_superseded(const Knob& knob, const Variant& variant);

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
