// A query in flight. Queries are reused, so that one whose look-ups hit allocates nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/caching/loader.h"
#include "sim/planning/plan.h"
#include "sim/simulation.h"

namespace lakesim {

// Why an answer is wrong.
struct Finding {
  // A query was served a value in `tier` that has been out of date since `since`.
  static Finding stale(Tier tier, const Served& served, Time since,
                       std::optional<LakeKey> partition = {}) {
    return {Outcome::stale, Cause::stale_metadata, tier, served.fetched_at, since, since,
            partition};
  }

  // A query failed because that value led it to something that a write at `since` had changed.
  static Finding failure(Cause cause, Tier tier, const Served& served, Time since,
                         std::optional<LakeKey> partition = {}) {
    return {Outcome::failed, cause, tier, served.fetched_at, since, since, partition};
  }

  Outcome outcome = Outcome::correct;
  Cause cause = Cause::none;
  Tier tier = Tier::files;
  Time fetched_at{};
  Time written_at{};   // The write that was missed or caught; for a failed call, when it failed.
  Time incident_at{};  // Wrong answers with the same table and this time are one incident.
  std::optional<LakeKey> partition;
};

// A query's work on one of its tables.
struct QueryPart {
  // Keeps the worse outcome, and of two stale ones the older. Returns whether it kept `candidate`.
  bool note(const Finding& candidate) {
    const bool is_worse =
        candidate.outcome > finding.outcome ||
        (candidate.outcome == Outcome::stale && finding.outcome == Outcome::stale &&
         candidate.written_at < finding.written_at);
    finding = is_worse ? candidate : finding;
    return is_worse;
  }

  bool has_failed() const { return finding.outcome == Outcome::failed; }

  std::optional<LakeKey> partition_at(std::size_t index) const {
    return partitions.empty() ? std::nullopt : std::optional(partitions[index]);
  }

  // What the query asks for, as in TableRead.
  Table* table = nullptr;
  const Selection* select = nullptr;
  std::vector<PartitionLabel> named;
  std::uint32_t filter = 0;
  Ref<Names> names_at_arrival;  // The truth, against which a stale list of names is judged.

  // What it has been served.
  Served schema;
  Served names;
  LakeKey names_key = 0;

  // Of a Hive table, in step with each other. An unpartitioned table has no partitions and one of
  // the others.
  std::vector<LakeKey> partitions;
  std::vector<Served> directories;
  std::vector<Served> listings;

  // Of an Iceberg or Delta table: the Snapshot that it reads, the value that led to that, and the
  // ordinals of its partitions.
  Ref<Version> snapshot;
  Served pointer;
  Tier pointer_tier = Tier::schema;
  std::vector<Stretch> ordinals;

  ScanSize size;
  ScanPlan plan;
  Finding finding;
  ReadDamage damage;  // The rows of all its files, and details of the file that the finding blames.
  double rows_unlisted = 0;  // Rows in folders that the query wrongly took to be empty.

  // If it was served an older value than the query before it: the incident to blame.
  std::optional<std::uint64_t> went_backwards;
};

// Decides the random draws by which a query selects the partitions of one of its tables.
inline RandomKey selection_seed(RandomKey query_seed, std::size_t part) {
  return query_seed.with(~part);
}

struct Query : Requester {
  std::span<QueryPart> parts() { return std::span(storage).first(part_count); }

  std::uint32_t number = 0;  // Its place in the pool of queries.
  RandomKey seed;
  Node* node = nullptr;
  const QuerySettings* settings = nullptr;
  std::uint32_t stream = 0;  // Its position in the workload's StreamSet.
  Bin bin;
  Tally* stream_tally = nullptr;  // Of its stream in its bin, if it has one.
  Time arrived_at{};
  Time planned_at{};
  Duration read_delay{};
  PerTier<LookupCounts> lookups{};

  // While it is being planned:
  std::size_t part = 0;  // The index of the part at hand.
  Plan plan;             // Of that part.
  Tier pending_tier = Tier::schema;
  bool started_loads = false;        // Whether its last look-up did.
  std::int64_t partitions_held = 0;  // While it waits. They count towards the run's backlog.

  // For the plan's own use: the keys of the look-up under way, the resources that they name, and
  // values that it does not need afterwards.
  std::vector<LakeKey> keys;
  std::vector<Ref<Resource>> resources;
  std::vector<Served> values;

  // While it reads:
  Duration scan_length{};
  std::int64_t action = 0;  // How many times it has read its files so far.

  std::vector<QueryPart> storage;  // Never shrinks, so that the parts' vectors keep their capacity.
  std::size_t part_count = 0;
};

// Identifies an incident: all the wrong answers that follow from one write to one table.
inline std::uint64_t incident_of(const Table& table, Time at) {
  return RandomKey{table.id}.with(at.count()).bits;
}

}  // namespace lakesim
