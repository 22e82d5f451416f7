#include "analysis/predict/flows.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/predict/key_writers.h"
#include "analysis/predict/metadata_files.h"
#include "analysis/predict/shared_cache.h"
#include "sim/formats/table_formats.h"

namespace lakesim {
namespace {

const ServiceSettings& service_behind(Tier tier, const Platform& platform) {
  return goes_to_metastore(definition_of(tier).call) ? platform.metastore.service
                                                     : platform.object_store.service;
}

double files_in_listing(const GroupDemand& group) {
  return group.format == TableFormat::delta
             ? mean_log_files(group)
             : static_cast<double>(group.settings->shape.files_per_partition);
}

CallSize usual_call(const GroupDemand& group, Tier tier, const Platform& platform) {
  const ReadDemand& read = group.reads.front();
  const PerTier<double> items{{1, group.partitions, read.partitions / std::max(read.batches, 1e-9),
                               files_in_listing(group)}};
  return platform.size_of(definition_of(tier).call, std::llround(items[tier]));
}

// Whether the policy makes other look-ups or calls than the plain plan that the formulas describe.
bool plans_like_an_engine(const PlanningRules& planning, const GroupDemand& group,
                          const PerTier<CachingRule>& rules) {
  for (const Tier tier : definition_of(group.format).tiers) {
    if (rules[tier].min_calls > 0 || (rules[tier].enabled && rules[tier].dropped_with_schema)) {
      return true;
    }
  }
  if (group.format == TableFormat::hive) {
    PlanningRules for_hive = planning;
    for_hive.metadata_with_pointer = false;
    for_hive.delta_log = PlanningRules::DeltaLog::list;
    return for_hive != PlanningRules();
  }
  const bool wants_statistics = std::ranges::any_of(group.reads, [&](const ReadDemand& read) {
    return planning.wants_statistics(read.stream->joins.size() + 1);
  });
  const bool writes_look_up = planning.writes_look_up_schema &&
                              std::ranges::any_of(group.writes, [](const WriteStream* stream) {
                                return stream->style.own;
                              });
  return writes_look_up || (group.format == TableFormat::iceberg
                                ? wants_statistics
                                : planning.delta_log != PlanningRules::DeltaLog::list);
}

KeyPopulation population_of(const GroupDemand& group, Tier tier, const CachingRule& rule,
                            const Platform& platform) {
  KeyPopulation population{.group = &group, .tier = tier, .rule = &rule};
  if (!group.uses(tier)) {
    return population;
  }
  const double files = files_in_listing(group);
  const Weights& each = platform.weights;
  const PerTier<double> at_first{
      {1, static_cast<double>(group.settings->shape.partitions), 1, files}};
  population.initial_bytes = at_first[tier] * static_cast<double>(each[tier].count);
  for (std::size_t band = 0; band < group.bands(tier).widths.size(); ++band) {
    const PerTier<double> items{{1, group.partitions, 1, files + group.appended[band]}};
    population.bytes.push_back(items[tier] * static_cast<double>(each[tier].count));
  }
  const CallSize call = usual_call(group, tier, platform);
  population.load_seconds =
      to_seconds(call.requests * service_behind(tier, platform).latency.mean() + call.extra);
  population.is_written = std::ranges::any_of(group.writes, [&](const WriteStream* stream) {
    return group.is_superseded_by(stream->style.action, tier);
  });
  if (!rule.enabled) {
    for (const ReadDemand& read : group.reads) {
      population.loads.push_back(read.rate * (tier >= Tier::partitions ? read.partitions : 1));
    }
  }
  return population;
}

// A stream's mean rate in the measured period, as a multiple of its daily mean.
double load_in_period(const QueryStream& stream, const Period& period) {
  const auto& day = stream.arrival.schedule.day_night;
  if (!day) {
    return 1;
  }
  const auto angle = [](Duration time) { return 2 * std::numbers::pi * to_seconds(time) / 86400; };
  return 1 + (day->peak_to_trough - 1) / (day->peak_to_trough + 1) *
                 (std::sin(angle(period.end() - day->peak_at)) -
                  std::sin(angle(period.start - day->peak_at))) /
                 angle(period.length);
}

// Whether a query misses either all of its partitions or none, because every query that reads
// one of them reads the same ones.
bool partitions_expire_together(const GroupDemand& group) {
  const auto& chances = group.per_partition.read;
  const auto is_fixed = [](const std::vector<double>& each) {
    return std::ranges::all_of(each,
                               [](double chance) { return chance == 0 || chance > 1 - 1e-9; });
  };
  const auto fits_all = [&](const std::vector<double>& each) {
    return std::ranges::all_of(chances, [&](const std::vector<double>& other) {
      return each == other || std::inner_product(each.begin(), each.end(), other.begin(), 0.0) == 0;
    });
  };
  return group.partitions_added == 0 && std::ranges::all_of(chances, is_fixed) &&
         std::ranges::all_of(chances, fits_all);
}

Approximation calls_of(const KeyPopulation& population, const Platform& platform) {
  const GroupDemand& group = *population.group;
  const auto pages = static_cast<double>(usual_call(group, population.tier, platform).requests);
  Approximation calls;
  double loads = 0;
  bool shares_calls = false;
  for (std::size_t i = 0; i < group.reads.size(); ++i) {
    const ReadDemand& read = group.reads[i];
    const bool is_batched =
        population.tier == Tier::partitions && read.batches < read.partitions - 1e-9;
    calls.value += population.loads[i] * (is_batched ? read.batches / read.partitions : pages);
    loads += population.loads[i];
    shares_calls = shares_calls || is_batched;
  }
  calls.inherit_error(population.hits, loads > 0 ? calls.value / loads : 1);
  if (shares_calls && population.rule->enabled && !partitions_expire_together(group)) {
    calls.rule_out(
        "a table's partitions leave the cache at different times, and how many misses "
        "share a call has no closed form");
  }
  const double most_files = files_in_listing(group) + 2 * std::ranges::max(group.appended);
  if (population.tier == Tier::files &&
      most_files > pages * static_cast<double>(platform.object_store.page_size.count)) {
    calls.rule_out("appends add pages to the listings");
  }
  return calls;
}

// `bunched` is the share of queries that earlier tiers held up and then let go together.
TierFlow flow_of(KeyPopulation& population, double bunched, const Model& model) {
  const GroupDemand& group = *population.group;
  TierFlow flow;
  if (population.rule->enabled) {
    population.hits.add_error(
        population.lookups * bunched + (population.rule->coalesce ? 0 : population.coalesced),
        "loads are so slow that look-ups bunch up behind them");
    flow.stale = stale_flow(population, model.period);
  } else {
    for (std::size_t read = 0; read < group.reads.size(); ++read) {
      population.loads[read] *= load_in_period(*group.reads[read].stream, model.period);
      population.lookups += population.loads[read];
    }
  }
  flow.lookups.value = population.lookups;
  flow.hits = population.hits;
  flow.entries = population.entries;
  flow.memory = population.memory;
  Approximation& calls = population.tier == Tier::files ? flow.list_calls : flow.metastore_calls;
  calls = calls_of(population, model.scenario->platform);
  if (const std::string& unmet_assumption = group.unmet_assumptions[population.tier];
      !unmet_assumption.empty()) {
    flow.lookups.rule_out(unmet_assumption);
    calls.rule_out(unmet_assumption);
  }
  return flow;
}

// If `only` is set, covers the queries that read that group, judged on its tables alone. Otherwise
// covers all queries, judged on all their tables.
QueryFlow query_flow(const Model& model, const Demand& demand,
                     const std::vector<std::vector<RaceChances>>& races, const GroupDemand* only) {
  QueryFlow flow;
  for (const QueryStream& stream : model.scenario->queries) {
    const double rate = stream.arrival.schedule.poisson->per_second;
    // One for each table of the query. They are drawn independently.
    struct Part {
      double read = 0;
      double short_read = 0;
      double failed = 0;
    };
    std::vector<Part> parts(stream.joins.size() + 1);
    const double measured = rate * load_in_period(stream, model.period);
    for (std::size_t group = 0; group < demand.groups.size(); ++group) {
      const std::vector<ReadDemand>& reads = demand.groups[group].reads;
      for (std::size_t i = 0; i < reads.size(); ++i) {
        if (reads[i].stream != &stream) {
          continue;
        }
        const double share = reads[i].rate / rate;
        const bool counts = only == nullptr || only == &demand.groups[group];
        Part& part =
            parts[reads[i].choice == &stream.first ? 0 : reads[i].choice - stream.joins.data() + 1];
        if (counts || parts.size() > 1) {  // A query that fails does so for all its groups.
          part.read += counts ? share : 0;
          part.short_read += counts ? share * races[group][i].short_read.value : 0;
          part.failed += share * races[group][i].failed.value;
          flow.races.short_read.inherit_error(races[group][i].short_read, measured * share);
          flow.races.failed.inherit_error(races[group][i].failed, measured * share);
        }
      }
    }
    double unread = 1;
    double whole = 1;
    double unfailed = 1;
    bool is_sure = only == nullptr || parts.size() == 1;
    for (const Part& part : parts) {
      unread *= 1 - part.read;
      whole *= 1 - part.failed - part.short_read;
      unfailed *= 1 - part.failed;
      is_sure = is_sure || part.read > 1 - 1e-9;
    }
    flow.queries += measured * (1 - unread);
    if (unread < 1) {
      flow.races.short_read.value += measured * (unfailed - whole);
      flow.races.failed.value += measured * (1 - unfailed);
      flow.races.failed.add_error(is_sure ? 0 : measured * (1 - unfailed),
                                  "joins draw their tables from several groups");
    }
  }
  return flow;
}

// Uses an upper bound on the load: each missed partition may take a call of its own.
bool overloads_a_service(std::span<const PerTier<KeyPopulation>> populations, const Model& model,
                         double gets) {
  constexpr double kMostUtilisation = 0.5;
  const Platform& platform = model.scenario->platform;
  double metastore = 0;
  double object_store = gets * to_seconds(platform.object_store.service.latency.mean());
  for (const PerTier<KeyPopulation>& of_group : populations) {
    for (const KeyPopulation& population : of_group) {
      for (std::size_t i = 0; i < population.loads.size(); ++i) {
        const ReadDemand& read = population.group->reads[i];
        const double calls = population.tier == Tier::partitions
                                 ? std::min(population.loads[i], read.rate * read.batches)
                                 : population.loads[i];
        (population.tier == Tier::files ? object_store : metastore) +=
            calls * population.load_seconds;
      }
    }
  }
  const auto is_busy = [&](double workers_needed, const ServiceSettings& service) {
    return workers_needed > kMostUtilisation * static_cast<double>(service.workers.count);
  };
  return is_busy(metastore, platform.metastore.service) ||
         is_busy(object_store, platform.object_store.service);
}

}  // namespace

TierFlow& TierFlow::operator+=(const TierFlow& other) {
  lookups += other.lookups;
  hits += other.hits;
  stale.lookups += other.stale.lookups;
  stale.seconds += other.stale.seconds;
  entries += other.entries;
  memory += other.memory;
  metastore_calls += other.metastore_calls;
  list_calls += other.list_calls;
  get_calls += other.get_calls;
  return *this;
}

PolicyFlows::PolicyFlows(const Model& model, const Demand& demand, const CachePlan& plan)
    : tiers(demand.groups.size()) {
  const auto rules_of = [&](std::size_t group) -> const PerTier<CachingRule>& {
    return plan.rules_of(demand.groups[group].format)[group];
  };
  bool caches_metadata_files = false;
  for (std::size_t group = 0; group < demand.groups.size(); ++group) {
    if (plans_like_an_engine(plan.policy->planning, demand.groups[group], rules_of(group))) {
      unmet_assumption = "the policy has an engine's own way of planning, which has no closed form";
      return;
    }
    caches_metadata_files |= rules_of(group)[Tier::metadata_files].enabled;
  }
  const Platform& platform = model.scenario->platform;
  std::vector<PerTier<KeyPopulation>> populations(demand.groups.size());
  std::vector<std::vector<KeyPopulation*>> by_budget(plan.budgets.size());
  for (std::size_t group = 0; group < populations.size(); ++group) {
    for (const Tier tier : all_of<Tier>()) {
      const CachingRule& rule = rules_of(group)[tier];
      populations[group][tier] = population_of(demand.groups[group], tier, rule, platform);
      add_history_error(populations[group][tier], plan.policy->planning, model.period);
      if (rule.enabled && demand.groups[group].uses(tier)) {
        by_budget[plan.budget_of[tier]].push_back(&populations[group][tier]);
      }
    }
  }
  for (std::size_t budget = 0; budget < by_budget.size(); ++budget) {
    solve_shared_cache(by_budget[budget], plan.budgets[budget], model, demand.queries_per_second);
  }
  if (const std::size_t budget = plan.budget_of[Tier::metadata_files];
      caches_metadata_files && plan.budgets[budget].capacity.unit != Capacity::Unit::unlimited) {
    for (KeyPopulation* population : by_budget[budget]) {
      for (Approximation* each : {&population->hits, &population->entries, &population->memory}) {
        each->rule_out(kMetadataFilesCompete);
      }
    }
  }
  double gets = 0;
  const ReaderSettings reader = plan.policy->reader.over(platform.reader);
  std::vector<std::vector<RaceChances>> races(populations.size());
  for (std::size_t group = 0; group < populations.size(); ++group) {
    double bunched = 0;
    for (KeyPopulation& population : populations[group]) {
      if (demand.groups[group].uses(population.tier)) {
        const TierFlow& names = tiers[group][Tier::partition_names];
        if (names.lookups.value > 0) {
          population.stale_name_list_share =
              std::min(1.0, (names.stale.lookups.value + names.stale.lookups.error_bound) /
                                names.lookups.value);
        }
        tiers[group][population.tier] = flow_of(population, bunched, model);
        bunched += population.lookups > 0 ? population.coalesced / population.lookups : 0;
      }
    }
    const GroupDemand& of_group = demand.groups[group];
    for (std::size_t read = 0; read < of_group.reads.size(); ++read) {
      races[group].push_back(
          of_group.format == TableFormat::hive
              ? race_chances(populations[group][Tier::files], read, reader, model)
              : clean_up_chances(of_group, model.period));
    }
    if (of_group.format != TableFormat::hive && !of_group.reads.empty()) {
      tiers[group][Tier::metadata_files] =
          metadata_files_flow(of_group, rules_of(group), tiers[group], plan, model);
      gets += tiers[group][Tier::metadata_files].get_calls.value;
    }
  }
  if (overloads_a_service(populations, model, gets)) {
    unmet_assumption = "calls may keep over half of a service's workers busy, so they queue";
    return;
  }
  overall = query_flow(model, demand, races, nullptr);
  for (const GroupDemand& group : demand.groups) {
    by_group.push_back(query_flow(model, demand, races, &group));
  }
}

}  // namespace lakesim
