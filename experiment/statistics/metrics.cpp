#include "experiment/statistics/metrics.h"

#include <algorithm>
#include <vector>

#include "experiment/results.h"

namespace lakesim {
namespace {

struct DeclaredMetric {
  Metric metric;
  Formula formula;
  Gating gating{};
};

template <Count... Counts>
double sum_of(const Tally& tally) {
  return (tally[Counts] + ...);
}
double lookups_in(const Tally& tally) { return tally.lookups(); }
double queries_in(const Tally& tally) { return tally.queries(); }
double months_in(const Tally& tally) { return tally[Count::seconds] / (730 * 3600); }

template <Histogram Scope::* Times, int Percent>
std::optional<double> percentile_of(const Scope& scope) {
  return Percent == 100 ? (scope.*Times).max() : (scope.*Times).percentile(Percent / 100.0);
}

template <double Scope::* Peak>
std::optional<double> peak_of(const Scope& scope) {
  return scope.*Peak;
}

// The short names below serve the three tables of declarations only.
namespace metric_tables {

using Unit = Metric::Unit;
using enum Metric::Better;
using enum Count;
constexpr unsigned kAll = Metric::kSummary | Metric::kTiers | Metric::kTables;
constexpr unsigned kQueries = Metric::kSummary | Metric::kTables;
constexpr unsigned kOverTime = Metric::kTimeline;
constexpr unsigned kLake = Formula::kLake;
constexpr unsigned kWrites = Formula::kLake | Formula::kWrites;
constexpr unsigned kWholeCache = Formula::kWholeCache;
constexpr auto kPerSecond = sum_of<seconds>;

// The gating that several metrics share.
constexpr Gating kDamage{
    .always = true, .paired_by_group = true, .usual_cause = "stale_lookup_rate"};
constexpr Gating kStaleness{.proxies = {"staleness_mean_s", "stale_lookup_rate"},
                            .age_of = "stale_lookup_rate"};
constexpr Gating kDataAge{.proxies = {"staleness_mean_s", "stale_query_rate", "acceptable_rate"},
                          .age_of = "stale_query_rate"};
constexpr Gating kWithWrongReads{.proxies = {"short_read_rate", "mixed_read_rate"}};
constexpr Gating kPlanningPercentile{.proxies = {"planning_mean_s"}, .jump_factor = 5};
constexpr std::array<std::string_view, 3> kLoads{"metastore_calls_per_s", "list_calls_per_s",
                                                 "planning_mean_s"};

std::vector<DeclaredMetric> of_lookups() {
  return {
      {{"lookups", "Look-ups", Unit::count, neither, kAll, "Keys looked up."}, {0, lookups_in}},
      {{"hits", "Hits", Unit::count, neither, kAll, "Look-ups that the cache answered at once."},
       {0, sum_of<hits>}},
      {{"hit_rate", "Hit rate", Unit::fraction, higher, kAll | kOverTime, "Hits, of all look-ups.",
        true},
       {0, sum_of<hits>, lookups_in},
       {.binomial_in_replays = true}},
      {{"byte_hit_rate", "Byte hit rate", Unit::fraction, higher,
        Metric::kSummary | Metric::kTiers | kOverTime,
        "The bytes of the hits, of the bytes of all look-ups. Only for a key trace with sizes.",
        true},
       {Formula::kSizes, sum_of<bytes_hit>, sum_of<bytes_looked_up>}},
      {{"misses_cold", "Cold misses", Unit::count, neither, Metric::kTiers,
        "Misses on a key that this cache had not held since it started."},
       {0, sum_of<misses_cold>}},
      {{"misses_evicted", "Misses after eviction", Unit::count, neither, Metric::kTiers,
        "Misses on a key that last left for lack of room."},
       {0, sum_of<misses_evicted>}},
      {{"misses_expired", "Misses after expiry", Unit::count, neither, Metric::kTiers,
        "Misses on a key that last left by its TTL."},
       {0, sum_of<misses_expired>}},
      {{"misses_invalidated", "Misses after invalidation", Unit::count, neither, Metric::kTiers,
        "Misses on a key that last left by an invalidation."},
       {0, sum_of<misses_invalidated>}},
      {{"coalesced", "Coalesced look-ups", Unit::count, neither, Metric::kTiers,
        "Look-ups that waited for a load already under way."},
       {0, sum_of<coalesced>}},
      {{"bypassed", "Bypassed look-ups", Unit::count, neither, Metric::kTiers,
        "Look-ups for which the cache was disabled."},
       {0, sum_of<bypassed>}},
      {{"stale_lookup_rate", "Stale look-ups", Unit::fraction, lower, kAll | kOverTime,
        "Look-ups served a value that had been superseded when their query arrived, of all.", true},
       {kWrites, sum_of<stale_lookups>, lookups_in, nullptr, Risk::stale_lookup}},
      {{"staleness_mean_s", "Mean staleness", Unit::seconds, lower, kAll,
        "Of the stale look-ups: the mean time since the first write that they missed.", true},
       {kWrites, sum_of<staleness_seconds>, sum_of<stale_lookups>},
       {.age_of = "stale_lookup_rate"}},
      {{"staleness_p99_s", "Staleness, p99", Unit::seconds, lower, kAll,
        "The 99th percentile of that time."},
       {.needs = kWrites, .of_scope = percentile_of<&Scope::staleness, 99>},
       kStaleness},
      {{"staleness_max_s", "Greatest staleness", Unit::seconds, lower, kAll,
        "The greatest such time."},
       {.needs = kWrites, .of_scope = percentile_of<&Scope::staleness, 100>},
       kStaleness},
      {{"entries_mean", "Mean entries", Unit::entries, neither, kAll | kOverTime,
        "Entries held, averaged over time, per node."},
       {kWholeCache, sum_of<entry_seconds>, kPerSecond}},
      {{"entries_peak", "Peak entries", Unit::entries, neither, kAll,
        "The most entries that a node held."},
       {.needs = kWholeCache, .of_scope = peak_of<&Scope::peak_entries>}},
      {{"memory_mean_bytes", "Mean memory", Unit::bytes, lower, kAll | kOverTime,
        "Memory held, averaged over time, per node.", true},
       {Formula::kSizes | kWholeCache, sum_of<byte_seconds>, kPerSecond}},
      {{"memory_peak_bytes", "Peak memory", Unit::bytes, lower, kAll,
        "The most memory that a node held, after evictions."},
       {.needs = Formula::kSizes | kWholeCache, .of_scope = peak_of<&Scope::peak_bytes>},
       {.proxies = {"memory_mean_bytes"}, .jump_factor = 1.5}},
  };
}

std::vector<DeclaredMetric> of_queries() {
  return {
      {{"queries", "Queries", Unit::count, neither, kQueries,
        "Queries that arrived in the measured period. A group counts those that read it."},
       {kLake, queries_in}},
      {{"correct_rate", "Correct", Unit::fraction, higher, kQueries,
        "Queries that gave the right answer. This and the next four sum to 1.", true},
       {kWrites, sum_of<correct>, queries_in, nullptr, Risk::wrong, true}},
      {{"stale_query_rate", "Stale", Unit::fraction, lower, kQueries | kOverTime,
        "Queries that read every file whole, but by outdated metadata.", true},
       {kWrites, sum_of<stale>, queries_in, nullptr, Risk::stale}},
      {{"short_read_rate", "Short reads", Unit::fraction, lower, kQueries | kOverTime,
        "Queries that lost rows with no error.", true},
       {kWrites, sum_of<short_read>, queries_in, nullptr, Risk::short_read},
       kDamage},
      {{"mixed_read_rate", "Mixed reads", Unit::fraction, lower, kQueries,
        "Queries that took one file's rows from several versions, with no error.", true},
       {kWrites, sum_of<mixed>, queries_in, nullptr, Risk::mixed},
       kDamage},
      {{"failed_rate", "Failed", Unit::fraction, lower, kQueries | kOverTime,
        "Queries that ended with an error.", true},
       {kWrites, sum_of<failed>, queries_in, nullptr, Risk::failed},
       kDamage},
      {{"acceptable_rate", "Acceptable", Unit::fraction, higher, kQueries | kOverTime,
        "Queries that were correct, or stale by no more than their tables' and stream's "
        "`fresh_within`.",
        true},
       {kWrites, sum_of<acceptable>, queries_in, nullptr, Risk::unacceptable, true},
       {.paired_by_group = true, .usual_cause = "stale_lookup_rate"}},
      {{"call_failed_rate", "Failed on a call", Unit::fraction, lower, kQueries,
        "Queries that failed because a call ran out of attempts. They are part of `failed_rate`, "
        "but known even without writes.",
        true},
       {kLake, sum_of<failed_by_call>, queries_in, nullptr, Risk::call_failed},
       {.always = true}},
      {{"backwards_rate", "Time went backwards", Unit::fraction, lower, kQueries,
        "Queries served an older value of a key than the query before them. Measured with several "
        "nodes or per-query settings.",
        true},
       {kWrites | Formula::kBackwards, sum_of<went_backwards>, queries_in, nullptr,
        Risk::backwards}},
      {{"data_age_p99_s", "Data age, p99", Unit::seconds, lower, kQueries,
        "Of the stale queries: the 99th percentile of the time since the answer went out of date."},
       {.needs = kWrites, .of_scope = percentile_of<&Scope::data_age, 99>},
       kDataAge},
      {{"data_age_max_s", "Greatest data age", Unit::seconds, lower, kQueries,
        "The greatest such time."},
       {.needs = kWrites, .of_scope = percentile_of<&Scope::data_age, 100>},
       kDataAge},
      {{"rows_lost", "Rows lost", Unit::count, lower, kQueries,
        "Rows that short and mixed reads did not return."},
       {kWrites, sum_of<rows_lost>},
       kWithWrongReads},
      {{"rows_duplicated", "Rows duplicated", Unit::count, lower, kQueries,
        "Rows that mixed reads returned twice."},
       {kWrites, sum_of<rows_duplicated>},
       kWithWrongReads},
      {{"rows_torn", "Rows torn", Unit::count, lower, kQueries,
        "Rows that were returned cut off, or spliced from two versions."},
       {kWrites, sum_of<rows_torn>},
       kWithWrongReads},
      {{"races_stale_length", "Races by a stale length", Unit::count, lower, kQueries,
        "Short and mixed queries due to a listed length that was out of date."},
       {kWrites, sum_of<by_stale_length>},
       kWithWrongReads},
      {{"races_between_tasks", "Races between tasks", Unit::count, lower, kQueries,
        "Short and mixed queries due to tasks that opened different versions of a file."},
       {kWrites, sum_of<by_mixed_versions>},
       kWithWrongReads},
      {{"races_resumed_get", "Races by a resumed GET", Unit::count, lower, kQueries,
        "Short and mixed queries due to an interrupted GET that went on in a new version."},
       {kWrites, sum_of<by_resumed_get>},
       kWithWrongReads},
      {{"races_unfinished_write", "Races with an unfinished write", Unit::count, lower, kQueries,
        "Short queries due to a write that was caught half done."},
       {kWrites, sum_of<by_unfinished_write>},
       kWithWrongReads},
      {{"planning_mean_s", "Mean planning time", Unit::seconds, lower, kQueries | kOverTime,
        "The mean time from a query's arrival to the end of its look-ups.", true},
       {kLake, sum_of<planning_seconds>, queries_in}},
      {{"planning_p50_s", "Planning time, median", Unit::seconds, lower, kQueries,
        "The median of that time."},
       {.needs = kLake, .of_scope = percentile_of<&Scope::planning, 50>},
       kPlanningPercentile},
      {{"planning_p99_s", "Planning time, p99", Unit::seconds, lower, kQueries,
        "Its 99th percentile."},
       {.needs = kLake, .of_scope = percentile_of<&Scope::planning, 99>},
       kPlanningPercentile},
  };
}

std::vector<DeclaredMetric> of_load() {
  return {
      {{"metastore_calls_per_s", "Metastore load", Unit::per_second, lower, kAll | kOverTime,
        "Calls to the metastore from all nodes, with retries, refreshes and event polls.", true},
       {kLake, sum_of<metastore_calls>, kPerSecond}},
      {{"metastore_calls_peak_per_s", "Peak metastore load", Unit::per_second, lower,
        Metric::kSummary | kOverTime, "The most calls in any one second of the clock."},
       {.needs = kLake, .of_scope = peak_of<&Scope::peak_calls_per_second>},
       {.proxies = {"metastore_calls_per_s"}, .jump_factor = 3, .jump_margin = 20}},
      {{"metastore_queue_peak", "Longest metastore queue", Unit::count, lower,
        Metric::kSummary | kOverTime, "The most calls that waited for a worker at once."},
       {.needs = kLake, .of_scope = peak_of<&Scope::peak_queue>},
       {.proxies = kLoads, .jump_factor = 3, .jump_margin = 50}},
      {{"metastore_utilization", "Metastore utilisation", Unit::fraction, lower, Metric::kSummary,
        "The share of the workers' time that went to calls."},
       {kLake | Formula::kWorkers, sum_of<busy_seconds>, kPerSecond},
       {.proxies = kLoads, .jump_factor = 1.25}},
      {{"list_calls_per_s", "LIST load", Unit::per_second, lower, kAll | kOverTime,
        "LIST requests to the object store, one for each page.", true},
       {kLake, sum_of<list_calls>, kPerSecond}},
      {{"get_calls_per_s", "GET load", Unit::per_second, lower, kAll | kOverTime,
        "GET requests to the object store for Iceberg's and Delta's metadata files.", true},
       {kLake, sum_of<get_calls>, kPerSecond}},
      {{"requests_per_s", "All requests", Unit::per_second, lower, kAll | kOverTime,
        "The metastore, LIST and GET load together.", true},
       {kLake, sum_of<metastore_calls, list_calls, get_calls>, kPerSecond}},
      {{"refresh_calls_per_s", "Background load", Unit::per_second, lower, kAll,
        "Those of the metastore and LIST calls that are refreshes or event polls."},
       {kLake | kWholeCache, sum_of<refresh_calls>, kPerSecond},
       {.proxies = kLoads, .jump_factor = 2, .jump_margin = 0.01}},
      {{"refused_calls_per_s", "Refused calls", Unit::per_second, lower, kAll | kOverTime,
        "Calls that were throttled, timed out or met an outage."},
       {kLake, sum_of<calls_refused>, kPerSecond},
       {.proxies = {"failed_rate", "metastore_calls_per_s", "planning_mean_s"}}},
      {{"remedy_requests_per_s", "Remedy requests", Unit::per_second, lower, kQueries,
        "Object store requests for completion markers, staging copies and length checks."},
       {kLake | kWholeCache, sum_of<remedy_requests>, kPerSecond},
       {.proxies = {"cost_usd_per_month"}, .jump_factor = 2, .jump_margin = 0.01}},
      {{"cost_usd_per_month", "Request cost", Unit::dollars, lower, kAll,
        "What the metastore, LIST, GET and remedy requests cost in 730 hours, with no free tier. "
        "Reading "
        "the data itself is left out.",
        true},
       {kLake | kWholeCache, sum_of<dollars>, months_in}},
  };
}

}  // namespace metric_tables

struct MetricTable {
  std::vector<Metric> metrics;
  std::vector<Formula> formulas;
  std::vector<Gating> gatings;

  MetricTable() {
    for (const auto& part :
         {metric_tables::of_lookups(), metric_tables::of_queries(), metric_tables::of_load()}) {
      for (const DeclaredMetric& declared : part) {
        metrics.push_back(declared.metric);
        formulas.push_back(declared.formula);
        gatings.push_back(declared.gating);
      }
    }
  }
};

const MetricTable& metric_table() {
  static const MetricTable kTable;
  return kTable;
}

}  // namespace

bool Formula::applies(const Knowledge& knows) const {
  const auto has = [&](unsigned bit, bool known) { return (needs & bit) == 0 || known; };
  return has(kLake, knows.lake) && has(kSizes, knows.sizes) && has(kWrites, knows.writes) &&
         has(kBackwards, knows.backwards) && has(kWorkers, knows.workers);
}

std::span<const Metric> metrics() { return metric_table().metrics; }

std::span<const Formula> formulas() { return metric_table().formulas; }

std::span<const Gating> gatings() { return metric_table().gatings; }

bool is_measured_by_stream(std::size_t metric) {
  return (metrics()[metric].files & Metric::kTables) != 0 &&
         (formulas()[metric].needs & Formula::kWholeCache) == 0;
}

bool is_paired(std::size_t metric, unsigned file) {
  const Gating& gating = gatings()[metric];
  return metrics()[metric].has_interval && gating.age_of.empty() &&
         (file == Metric::kSummary || (file == Metric::kTables && gating.paired_by_group));
}

std::size_t metric_index(std::string_view name) {
  const auto found = std::ranges::find(metrics(), name, &Metric::name);
  if (found == metrics().end()) {
    std::vector<std::string> names;
    for (const Metric& metric : metrics()) {
      names.emplace_back(metric.name);
    }
    throw InputError(unknown_name("metric", name, names));
  }
  return static_cast<std::size_t>(found - metrics().begin());
}

Column column_named(std::string_view name) {
  const bool low = name.ends_with("_low");
  if (!low && !name.ends_with("_high")) {
    return {metric_index(name), Column::Part::value};
  }
  const std::size_t metric = metric_index(name.substr(0, name.rfind('_')));
  if (!metrics()[metric].has_interval) {
    throw InputError(std::string(metrics()[metric].name) + " has no interval");
  }
  return {metric, low ? Column::Part::low : Column::Part::high};
}

std::optional<double> Row::column(std::string_view column) const {
  const auto [metric, part] = column_named(column);
  const Estimate& estimate = estimates[metric];
  if (part == Column::Part::value) {
    return estimate.value;
  }
  if (!estimate.interval) {
    return std::nullopt;
  }
  return part == Column::Part::low ? estimate.interval->low : estimate.interval->high;
}

}  // namespace lakesim
