#include "analysis/predict/metadata_files.h"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "analysis/predict/selection_profile.h"
#include "analysis/predict/shared_cache.h"
#include "sim/formats/iceberg_history.h"

namespace lakesim {
namespace {

constexpr const char* kFewCycles =
    "the run has too few checkpoints or merges of manifests to average over their sawtooth";

// Files of one table that are needed equally long and read equally often.
struct MetadataFileClass {
  double count = 1;             // How many the current snapshot has, on average.
  double commits = 0;           // For how many commits each is needed. 0 if it is for good.
  std::vector<double> chances;  // For each read, that it opens one. Empty if every read does.
};

struct MetadataLayout {
  std::vector<MetadataFileClass> classes;
  double cycle = 0;  // Commits from one checkpoint or merge to the next. 0 if there are no writes.
  std::string unmet_assumption;
};

// A cycle writes one file that is needed for each of 1, 2, ... `cycle` commits. Neighbours are
// taken together, since their loads are nearly linear in that time.
MetadataLayout sawtooth_of(std::int64_t cycle) {
  MetadataLayout layout{.cycle = static_cast<double>(cycle)};
  for (std::int64_t first = 1; first <= cycle;) {
    const std::int64_t end = std::min(cycle + 1, first + 1 + first / 4);
    const double commits = static_cast<double>(first + end - 1) / 2;
    layout.classes.push_back({static_cast<double>(end - first) * commits / layout.cycle, commits});
    first = end;
  }
  return layout;
}

MetadataLayout delta_layout(const GroupDemand& group) {
  const TableShape& shape = group.settings->shape;
  const std::int64_t every = shape.history.checkpoint_every.count;
  if (group.commits_per_second() == 0) {
    return {.classes = {{static_cast<double>((initial_commits_of(shape) - 1) % every + 1)}}};
  }
  if (shape.history.checkpoint_every == Quota() ||
      (shape.history.written_by == HistorySettings::Writer::trino &&
       group.is_written_by(Action::compact))) {
    return {.unmet_assumption = "checkpoints do not come at a fixed number of commits"};
  }
  return sawtooth_of(every);
}

// From the newest partition back.
std::vector<double> partition_chances(const Selection& select, const TableShape& shape) {
  return shape.partitions > 0 ? SelectionProfile(select, shape.partitions).chances
                              : std::vector<double>{1};
}

MetadataLayout unwritten_manifests(const GroupDemand& group) {
  const InitialManifests manifests(group.settings->shape);
  MetadataLayout layout;
  for (const ReadDemand& read : group.reads) {
    std::vector<double> chances = partition_chances(read.choice->select, group.settings->shape);
    std::ranges::reverse(chances);
    std::size_t manifest = 0;
    for (std::int64_t first = 0; first < manifests.partitions; first = manifests.end_of(first)) {
      const auto held = std::span(chances).subspan(first, manifests.end_of(first) - first);
      const double at_most = std::min(1.0, std::reduce(held.begin(), held.end()));
      const bool picks_one = std::reduce(chances.begin(), chances.end()) < 1 + 1e-9;
      if (!picks_one && at_most > std::ranges::max(held) + 1e-9) {
        return {.unmet_assumption = "a query selects several partitions of one manifest by chance"};
      }
      layout.classes.resize(std::max(layout.classes.size(), manifest + 1));
      layout.classes[manifest++].chances.push_back(at_most);
    }
  }
  return layout;
}

// Whether each commit adds a manifest that every query opens, and all of them merge into one.
bool appends_what_all_read(const GroupDemand& group, const Period& period) {
  const TableShape& shape = group.settings->shape;
  const InitialManifests manifests(shape);
  std::vector<double> read_by_all(manifests.partitions, 1);
  for (const ReadDemand& read : group.reads) {
    std::ranges::transform(read_by_all, partition_chances(read.choice->select, shape),
                           read_by_all.begin(), std::multiplies());
  }
  auto full_partitions = static_cast<double>(manifests.partitions);  // The files, in that unit.
  for (const WriteStream* stream : group.writes) {
    const WriteStyle& style = stream->style;
    const std::vector<double> written = partition_chances(style.selection(), shape);
    const double each = std::reduce(written.begin(), written.end());
    const double read =
        std::inner_product(written.begin(), written.end(), read_by_all.begin(), 0.0);
    if ((style.action != Action::append_file && style.action != Action::commit_snapshot) ||
        style.retention != kNever || read < each - 1e-9) {
      return false;
    }
    full_partitions +=
        each * stream->schedule.mean_rate().per_second * to_seconds(period.end()) /
        (style.action == Action::append_file ? static_cast<double>(shape.files_per_partition) : 1);
  }
  // The margin leaves room in the bin for the small manifests' own headers.
  return shape.history.merge_manifests_at != Quota() &&
         full_partitions < 0.75 * static_cast<double>(manifests.per_merged);
}

MetadataLayout iceberg_layout(const GroupDemand& group, const Period& period) {
  if (group.commits_per_second() == 0) {
    return unwritten_manifests(group);
  }
  if (!appends_what_all_read(group, period)) {
    return {.unmet_assumption =
                "which manifests a query opens follows the table's history, unless every commit "
                "appends to partitions that every query reads and the manifests merge into one"};
  }
  return sawtooth_of(
      std::max<std::int64_t>(1, group.settings->shape.history.merge_manifests_at.count - 1));
}

// How often a cache loads a file that is read at `rate` for `seconds`, starting without it.
double loads_within(double seconds, double rate, const Freshness& freshness) {
  const double ttl = to_seconds(freshness.ttl);
  const double first = -std::expm1(-rate * seconds);
  if (ttl >= seconds || rate <= 0) {
    return first;
  }
  if (freshness.expire == Expire::after_access) {  // A later read misses if its gap is too long.
    const double later = rate * (seconds - ttl);
    return first + std::exp(-rate * ttl) * (later + std::expm1(-later));
  }
  // From one load to the next is the TTL and then a wait for a read: a renewal process.
  constexpr int kMostTerms = 12;
  const double wait = 1 / rate;
  const double gap = ttl + wait;
  if (seconds > kMostTerms / 2.0 * gap || seconds > 3 * kMostTerms * ttl) {
    return std::min(rate * seconds, (seconds - wait) / gap + (1 + std::pow(wait / gap, 2)) / 2);
  }
  double loads = first;
  for (int earlier = 1; earlier * ttl < seconds; ++earlier) {
    loads += boost::math::gamma_p(earlier + 1.0, rate * (seconds - earlier * ttl));
  }
  return loads;
}

// Loads per second of one class's files, over all tables and nodes.
class MetadataLoads {
 public:
  MetadataLoads(const GroupDemand& group, const Freshness& freshness, const Model& model)
      : group_(&group), freshness_(&freshness), period_(model.period) {
    const ClusterSettings& cluster = model.scenario->platform.cluster;
    copies_ = cluster.routing == Routing::by_table ? 1 : static_cast<double>(cluster.nodes);
  }

  // Commits come as a Poisson process, or else at equal gaps.
  double of(const MetadataFileClass& files, bool is_poisson) const {
    const std::vector<double> lifetimes = lifetimes_of(files, is_poisson);
    double loads = 0;
    for (std::size_t table = 0; table < group_->tables.size(); ++table) {
      const double rate = read_rate(files, table) / copies_;
      const auto within = [&](double seconds) { return loads_within(seconds, rate, *freshness_); };
      double each = 0;  // Per second, for one file of the current snapshot.
      if (lifetimes.empty()) {
        each = (within(to_seconds(period_.end())) - within(to_seconds(period_.start))) /
               to_seconds(period_.length);
      }
      for (const double seconds : lifetimes) {
        each += within(seconds) * group_->commits_per_second() / files.commits /
                static_cast<double>(lifetimes.size());
      }
      loads += group_->tables[table] * copies_ * files.count * each;
    }
    return loads;
  }

  double lookups_of(const MetadataFileClass& files) const {
    double lookups = 0;
    for (std::size_t table = 0; table < group_->tables.size(); ++table) {
      lookups += group_->tables[table] * files.count * read_rate(files, table);
    }
    return lookups;
  }

 private:
  double read_rate(const MetadataFileClass& files, std::size_t table) const {
    double rate = 0;
    for (std::size_t read = 0; read < group_->reads.size(); ++read) {
      rate += group_->reads[read].rates[table] * (files.chances.empty() ? 1 : files.chances[read]);
    }
    return rate;
  }

  // Equally likely times for which a file is needed. There are none if it is needed for good.
  std::vector<double> lifetimes_of(const MetadataFileClass& files, bool is_poisson) const {
    if (files.commits == 0) {
      return {};
    }
    const double mean = files.commits / group_->commits_per_second();
    if (!is_poisson) {
      return {mean};
    }
    std::vector<double> lifetimes(files.commits < 3 ? 24 : 6);
    const auto points = static_cast<double>(lifetimes.size());
    for (std::size_t i = 0; i < lifetimes.size(); ++i) {
      lifetimes[i] =
          boost::math::gamma_p_inv(files.commits, (static_cast<double>(i) + 0.5) / points);
    }
    const double scale = mean * points / std::reduce(lifetimes.begin(), lifetimes.end());
    std::ranges::for_each(lifetimes, [&](double& seconds) { seconds *= scale; });
    return lifetimes;
  }

  const GroupDemand* group_;
  const Freshness* freshness_;
  Period period_;
  double copies_;  // How many nodes cache each file.
};

// Why the loads of cached files cannot be trusted, if they cannot.
std::string unmet_assumption_for_loads(const GroupDemand& group, const CachingRule& rule,
                                       const CachePlan& plan) {
  if (plan.budgets[plan.budget_of[Tier::metadata_files]].capacity.unit !=
      Capacity::Unit::unlimited) {
    return kMetadataFilesCompete;
  }
  if (std::ranges::any_of(group.writes, [](const WriteStream* stream) {
        return stream->schedule.at || stream->schedule.bursts || stream->schedule.day_night ||
               stream->schedule.has_factors();
      })) {
    return "commits are neither Poisson nor periodic";
  }
  return unmet_assumption_in_population(
      {.group = &group, .tier = Tier::metadata_files, .rule = &rule});
}

Approximation cached_loads(const MetadataLayout& layout, const GroupDemand& group,
                           const CachingRule& rule, const Model& model) {
  const MetadataLoads loads(group, rule.freshness, model);
  const bool all_poisson = std::ranges::all_of(
      group.writes, [](const WriteStream* stream) { return stream->schedule.poisson.has_value(); });
  const bool is_periodic = group.writes.size() == 1 && !all_poisson &&
                           !(group.writes.front()->schedule.jitter > Duration::zero());
  Approximation total;
  for (const MetadataFileClass& files : layout.classes) {
    const double one = loads.of(files, all_poisson);
    const double other = all_poisson || is_periodic ? one : loads.of(files, true);
    total.value += (one + other) / 2;
    total.add_error(std::abs(one - other) / 2, "commits are neither Poisson nor periodic");
  }
  const ClusterSettings& cluster = model.scenario->platform.cluster;
  if (cluster.nodes > 1 && cluster.routing == Routing::round_robin) {
    double busiest = 0;  // The largest share of a stream's queries that one table gets.
    for (const ReadDemand& read : group.reads) {
      busiest = std::max(busiest, std::ranges::max(read.rates) /
                                      read.stream->arrival.schedule.poisson->per_second);
    }
    total.add_error(total.value * busiest / 4, "round-robin routing is more even than chance");
  }
  return total;
}

// The share by which a mean over the measured period may differ from one over whole cycles.
double partial_cycle_error(double cycle, const GroupDemand& group, const Period& period) {
  return cycle > 1
             ? std::min(1.0, cycle / (3 * group.commits_per_second() * to_seconds(period.length)))
             : 0;
}

}  // namespace

double mean_log_files(const GroupDemand& group) {
  double files = 0;
  for (const MetadataFileClass& each : delta_layout(group).classes) {
    files += each.count;
  }
  return std::max(1.0, files);
}

void add_history_error(KeyPopulation& pointers, const PlanningRules& planning,
                       const Period& period) {
  const GroupDemand& group = *pointers.group;
  if (!group.uses(pointers.tier) || !pointers.rule->enabled) {
    return;
  }
  if (group.format == TableFormat::iceberg && planning.metadata_with_pointer) {
    pointers.memory.rule_out("a cached Iceberg table holds metadata that grows with its history");
  } else if (group.format == TableFormat::delta && pointers.tier == Tier::files) {
    const MetadataLayout layout = delta_layout(group);
    if (!layout.unmet_assumption.empty()) {
      pointers.memory.rule_out(layout.unmet_assumption);
    }
    const double tables = std::reduce(group.tables.begin(), group.tables.end());
    pointers.memory.add_error(
        tables * pointers.bytes.front() * partial_cycle_error(layout.cycle, group, period),
        kFewCycles);
  }
}

TierFlow metadata_files_flow(const GroupDemand& group, const PerTier<CachingRule>& rules,
                             const PerTier<TierFlow>& others, const CachePlan& plan,
                             const Model& model) {
  const bool is_iceberg = group.format == TableFormat::iceberg;
  const Tier pointer_tier = is_iceberg ? Tier::schema : Tier::files;
  const CachingRule& pointer = rules[pointer_tier];
  const CachingRule& rule = rules[Tier::metadata_files];
  const bool is_written = group.commits_per_second() > 0;
  MetadataLayout layout = is_iceberg ? iceberg_layout(group, model.period) : delta_layout(group);

  TierFlow flow;
  if (is_iceberg) {  // Each commit also writes `metadata.json` and a manifest list.
    const double files = model.scenario->platform.metastore.returns_metadata ? 1 : 2;
    if (plan.policy->planning.metadata_with_pointer) {  // They are loaded with it, and not cached.
      const Approximation& pointer_loads = others[Tier::schema].metastore_calls;
      flow.get_calls.value = files * pointer_loads.value;
      flow.get_calls.inherit_error(pointer_loads, files);
      flow.lookups = flow.get_calls;
    } else {
      layout.classes.push_back({files, is_written ? 1.0 : 0.0});
    }
  }
  double lookups = 0;
  for (const MetadataFileClass& files : layout.classes) {
    lookups += MetadataLoads(group, rule.freshness, model).lookups_of(files);
  }
  flow.lookups.value += lookups;

  Approximation loads{lookups};
  std::string unmet_assumption = layout.unmet_assumption;
  const auto require = [&](const std::string& unmet) {
    unmet_assumption = unmet_assumption.empty() ? unmet : unmet_assumption;
  };
  require(group.unmet_assumptions[Tier::metadata_files]);
  require(group.follows_the_day() ? "the load follows the time of day" : "");
  // How many commits a query may be behind.
  const double lag = !pointer.enabled || !is_written ? 0
                     : pointer.freshness.expire == Expire::after_access
                         ? Approximation::kUnknown
                         : group.commits_per_second() * to_seconds(pointer.freshness.ttl);
  require(lag > group.commits_per_second() * to_seconds(model.period.length) / 10
              ? "a cached pointer can keep a query on one snapshot for much of the run"
              : "");
  if (!unmet_assumption.empty()) {
    flow.lookups.rule_out(unmet_assumption);
  }
  const double partial = partial_cycle_error(layout.cycle, group, model.period);
  if (rule.enabled) {
    require(unmet_assumption_for_loads(group, rule, plan));
    if (unmet_assumption.empty()) {
      loads = cached_loads(layout, group, rule, model);
    }
    loads.add_error(loads.value * std::min(1.0, lag / 2), "a cached pointer skips some commits");
    flow.hits = loads;
    flow.hits.value = lookups - loads.value;
    flow.hits.add_error(partial * std::min(loads.value, flow.hits.value), kFewCycles);
    for (Approximation* amount : {&flow.entries, &flow.memory}) {
      amount->rule_out("the metadata files that a cache holds follow each table's history");
    }
  }
  // With no TTL, a file is loaded at most once, wherever in the cycle the run ends.
  loads.add_error(rule.enabled && rule.freshness.ttl == kNever ? 0 : partial * loads.value,
                  kFewCycles);
  flow.get_calls += loads;
  if (!unmet_assumption.empty()) {
    flow.get_calls.rule_out(unmet_assumption);
    if (rule.enabled) {
      flow.hits.rule_out(unmet_assumption);
    }
  }
  return flow;
}

RaceChances clean_up_chances(const GroupDemand& group, const Period& period) {
  const bool loses_log = group.format == TableFormat::delta && !group.writes.empty() &&
                         group.settings->shape.history.log_retention < period.end();
  RaceChances chances;
  if (loses_log || std::ranges::any_of(group.writes, [](const WriteStream* stream) {
        const Action action = stream->style.action;
        return action == Action::expire_snapshots || action == Action::create_table ||
               action == Action::drop_table || stream->style.retention != kNever;
      })) {
    chances.failed.rule_out("a clean-up deletes files that an old snapshot needs");
  }
  return chances;
}

}  // namespace lakesim
