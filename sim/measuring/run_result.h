// What one run measures. Its size does not grow with the run's length, and results can be merged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_array.h"
#include "base/histogram.h"
#include "base/units.h"
#include "sim/measuring/incident.h"

namespace lakesim {

// The part of simulated time that is measured, cut into equal bins.
struct Period {
  static constexpr int kBins = 100;
  static constexpr int kBinsPerBlock = 5;  // Intervals of a single run come from blocks.

  Time start{};
  Duration length{};
  bool includes_end = false;  // A replay runs to its last event, inclusive.

  Time end() const { return start + length; }
  bool contains(Time at) const { return at >= start && (includes_end ? at <= end() : at < end()); }
  bool is_over(Time at) const { return at >= start && !contains(at); }

  // Where a bin starts; bin kBins starts at the end.
  Time edge(int bin) const { return start + length / kBins * bin + length % kBins * bin / kBins; }
};

enum class Count : std::uint8_t {
  // Look-ups, by what they found.
  misses_cold,
  misses_evicted,
  misses_expired,
  misses_invalidated,
  hits,
  coalesced,
  bypassed,

  bytes_looked_up,  // Counted for key traces only.
  bytes_hit,

  stale_lookups,
  staleness_seconds,
  entry_seconds,  // Per node.
  byte_seconds,   // Per node.

  // Queries, by outcome.
  correct,
  stale,
  short_read,
  mixed,
  failed,

  acceptable,
  went_backwards,
  failed_by_call,
  planning_seconds,
  rows_lost,
  rows_duplicated,
  rows_torn,

  // Short and mixed queries, by cause.
  by_stale_length,
  by_mixed_versions,
  by_resumed_get,
  by_unfinished_write,

  metastore_calls,
  refresh_calls,  // Those of the metastore and LIST calls that no query waits for.
  calls_refused,  // Throttled, timed out or met by an outage.
  list_calls,
  get_calls,
  remedy_requests,
  busy_seconds,  // Of the metastore, as a share of its workers.
  dollars,

  seconds,  // The length of time that the tally covers.
};

struct Tally : EnumArray<Count, double, static_cast<std::size_t>(Count::seconds) + 1> {
  Tally() { fill(0); }

  // Adds what happened in another stretch of time, or in another run.
  Tally& operator+=(const Tally& other);

  double lookups() const;
  double queries() const;
};

// Kinds of wrong answer. They come in clusters, one for each write that caused them.
enum class Risk : std::uint8_t {
  stale_lookup,
  stale,
  short_read,
  mixed,
  failed,
  wrong,
  unacceptable,
  backwards,
  call_failed
};
inline constexpr std::size_t kRisks = static_cast<std::size_t>(Risk::call_failed) + 1;

struct Clusters {
  double incidents = 0;       // Writes that caused at least one wrong answer.
  double sum_of_squares = 0;  // Of the number of wrong answers that each caused.
  bool logged = false;    // Whether a log has such writes, which every replication then repeats.
  bool possible = false;  // Whether the scenario has anything that could cause one.

  // The writes that could have caused one, and how many of those ran to a schedule.
  double writes = 0;
  double scheduled_writes = 0;

  // How many queries one write can affect, summed over all queries. For each query, that is the
  // number of queries on its table until the next write, or within the longest TTL if fewer.
  double exposure = 0;

  // Adds another run's, or another table group's.
  Clusters& operator+=(const Clusters& other);
};

inline constexpr std::size_t kIncidentBuckets = 256;

// The measurements of everything, of one tier, of one table group, or of one stream.
struct Scope {
  std::string name;
  std::vector<Tally> blocks;  // Period::kBins / Period::kBinsPerBlock of them.
  Histogram staleness;
  Histogram data_age;
  Histogram planning;
  double peak_bytes = 0;  // Of the fullest node.
  double peak_entries = 0;
  double peak_calls_per_second = 0;  // Of the metastore; only for everything.
  double peak_queue = 0;
  EnumArray<Risk, Clusters, kRisks> risks{};

  // The wrong answers in each of kIncidentBuckets buckets, or no buckets if there were none. The
  // write to blame decides the bucket, so two runs with the same writes can be compared in pairs.
  EnumArray<Risk, std::vector<float>, kRisks> by_incident{};

  // Pools another run into this one, block by block.
  void merge(const Scope& other);
  Tally total() const;
};

struct TimelineBin {
  Tally tally;
  double peak_calls_per_second = 0;
  double peak_queue = 0;
};

// What a run has the means to tell. The columns for the rest stay empty.
struct Knowledge {
  bool lake = true;       // False for a key trace: no queries, calls or staleness.
  bool times = true;      // False for a key trace without times, whose clock counts requests.
  bool sizes = true;      // False for a key trace without sizes.
  bool writes = true;     // False for a log that has none.
  bool backwards = true;  // Whether time going backwards was watched for.
  bool workers = true;    // Whether the metastore has a limited number of them.
};

struct RunResult {
  bool overloaded = false;
  Knowledge knows;
  Period period;
  Scope total;
  std::vector<Scope> tiers;
  std::vector<Scope> groups;
  std::vector<Scope> streams;
  std::vector<TimelineBin> timeline;  // Period::kBins of them.
  std::vector<Incident> incidents;    // The first measured one of each outcome and cause.

  bool has_incident(Outcome outcome, Cause cause) const;

  // Pools a later replication of the same scenario and policy into this one.
  void merge(const RunResult& other);
};

// Sums bins into blocks.
std::vector<Tally> blocks_of(const std::vector<Tally>& bins);

}  // namespace lakesim
