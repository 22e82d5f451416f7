#include "report/findings/settings_sentence.h"

#include <absl/strings/match.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "base/text.h"
#include "experiment/cell_setup.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// "for 15 min", "with no TTL (reloaded every 10 min)". Empty if the tier is not cached.
std::string how_long_cached(const CachingRule& rule) {
  const Freshness& freshness = rule.freshness;
  if (!rule.enabled || freshness.ttl == Duration::zero()) {
    return {};
  }
  std::string text = "with no TTL";
  if (freshness.adaptive_ttl) {
    text = "with an adaptive TTL";
  } else if (freshness.ttl != kNever) {
    text = fmt::format("for {}{}", rounded(freshness.ttl),
                       freshness.expire == Expire::after_access ? " after each use" : "");
  }
  std::vector<std::string> extras;
  if (!rule.only_tables.empty()) {
    std::vector<std::string> patterns;
    std::ranges::transform(rule.only_tables, std::back_inserter(patterns), quote);
    if (std::ranges::count(rule.only_tables, "*") == 0) {
      extras.push_back("only of " + in_a_list(patterns));
    }
  }
  if (freshness.ttl_jitter.fraction > 0) {
    extras.push_back(rounded(freshness.ttl_jitter) + " jitter");
  }
  if (freshness.refresh_after != kNever) {
    extras.push_back("refreshed after " + rounded(freshness.refresh_after));
  }
  if (rule.refresh_every != kNever) {
    extras.push_back("reloaded every " + rounded(rule.refresh_every));
  }
  if (rule.refresh_table) {
    extras.push_back("cleared every " + rounded(rule.refresh_table->every));
  }
  if (rule.invalidates_on(Invalidation::events)) {
    extras.emplace_back("invalidated by events");
  }
  return extras.empty() ? text : fmt::format("{} ({})", text, fmt::join(extras, ", "));
}

std::vector<Tier> tiers_looked_up(const Cell& cell) {
  std::vector<Tier> tiers;
  for (const Tier tier : all_of<Tier>()) {
    const auto row = std::ranges::find(cell.tiers, name_of(tier), &Row::name);
    if (row != cell.tiers.end() && (*row)["lookups"].value > 0.0) {
      tiers.push_back(tier);
    }
  }
  return tiers;
}

// Requires that `some` is a subset of `all`.
std::string name_of_tiers(const std::vector<Tier>& some, const std::vector<Tier>& all) {
  if (some.size() == all.size()) {
    return "all metadata";
  }
  std::vector<Tier> of_metastore = all;
  std::erase_if(of_metastore,
                [](Tier tier) { return !goes_to_metastore(definition_of(tier).call); });
  if (some == of_metastore) {
    return "the metastore";
  }
  std::vector<std::string> names;
  std::ranges::transform(some, std::back_inserter(names), entries_of);
  return in_a_list(names, names.size());
}

// Empty if the cache has no limit.
std::string capacity_clause(const CellSetup& setup) {
  const Capacity& capacity = setup.shared_capacity;
  if (capacity.unit == Capacity::Unit::unlimited) {
    return setup.limits_single_tiers ? "give tiers their own size limits" : "";
  }
  return fmt::format("limit the cache to {}{}",
                     capacity.unit == Capacity::Unit::bytes
                         ? rounded(Bytes{capacity.amount})
                         : counted(capacity.amount, "entry", "entries"),
                     setup.eviction == "lru" ? "" : " under " + printable(setup.eviction));
}

std::vector<std::string> caching_clauses(const Cell& cell) {
  const CellSetup& setup = setup_of(cell);
  const std::vector<Tier> tiers = tiers_looked_up(cell);
  std::vector<std::string> seen;
  std::vector<std::string> clauses;
  std::string uncached;
  for (const Tier tier : tiers) {
    const std::string how = how_long_cached(setup.rules[tier]);
    if (std::ranges::count(seen, how) > 0) {
      continue;
    }
    seen.push_back(how);
    std::vector<Tier> alike = tiers;
    std::erase_if(alike, [&](Tier other) { return how_long_cached(setup.rules[other]) != how; });
    if (how.empty()) {
      uncached = name_of_tiers(alike, tiers);
    } else {
      clauses.push_back(fmt::format("cache {} {}", name_of_tiers(alike, tiers), how));
    }
  }
  if (clauses.empty()) {
    return {"cache nothing"};
  }
  if (const std::string limit = capacity_clause(setup); !limit.empty()) {
    clauses.push_back(limit);
  }
  if (std::ranges::none_of(tiers, [&](Tier tier) { return setup.rules[tier].coalesce; })) {
    clauses.emplace_back("do not coalesce concurrent loads");
  }
  if (!uncached.empty()) {
    clauses.push_back("do not cache " + uncached);
  }
  return clauses;
}

void add_reader_clauses(const ReaderSettings& reader, std::vector<std::string>& clauses) {
  if (reader.wait_for_marker) {
    clauses.emplace_back("wait for each write's completion marker");
  }
  if (reader.staging_copy) {
    clauses.emplace_back("read from a staging copy");
  }
  if (reader.recheck_length) {
    clauses.emplace_back("ask for each file's length again before reading");
  }
  if (reader.pins_listed(ChangeDetection::version_id)) {
    clauses.emplace_back("read the version that was listed");
  }
  if (reader.pins_listed(ChangeDetection::etag)) {
    clauses.emplace_back("check each file's ETag against the listing");
  }
}

}  // namespace

std::string entries_of(Tier tier) {
  if (tier == Tier::files) {
    return "file listings";
  }
  std::string name(name_of(tier));
  std::ranges::replace(name, '_', ' ');
  return name.ends_with('s') ? name : name + 's';
}

std::string settings_clause(const Cell& cell) {
  if (!cell.setup) {
    return {};
  }
  const CellSetup& setup = *cell.setup;
  std::vector<std::string> clauses = caching_clauses(cell);
  if (setup.has_own_reader) {
    add_reader_clauses(setup.reader, clauses);
  }
  if (clauses.size() > 1) {
    clauses.back().insert(0, "and ");
  }
  std::vector<std::string> exceptions;
  std::ranges::transform(setup.groups_with_own_rules, std::back_inserter(exceptions), quote);
  if (setup.queries_carry_settings) {
    exceptions.emplace_back("single queries");
  }
  const bool has_commas = std::ranges::any_of(
      clauses, [](const std::string& clause) { return absl::StrContains(clause, ','); });
  return fmt::format(
      "{}{}", fmt::join(clauses, has_commas ? "; " : ", "),
      exceptions.empty() ? "" : ", apart from the settings given for " + in_a_list(exceptions));
}

}  // namespace lakesim
