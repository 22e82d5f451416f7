// A query in flight. Queries are recycled, so that one whose look-ups hit allocates nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/caching/loader.h"
#include "sim/simulation.h"

namespace lakesim {

// Why an answer is wrong.
struct Finding {
  Outcome outcome = Outcome::correct;
  Cause cause = Cause::none;
  Tier tier = Tier::files;
  Time fetched_at{};
  Time written_at{};   // The write that was missed or caught; for a failed call, when it failed.
  Time incident_at{};  // With the table, this names the cluster of wrong answers.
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

  std::optional<LakeKey> partition_at(std::size_t index) const {
    return partitions.empty() ? std::nullopt : std::optional(partitions[index]);
  }

  Table* table = nullptr;
  const Selection* select = nullptr;
  std::vector<PartitionLabel> named;
  Ref<Names> names_at_arrival;

  Served schema;
  Served names;

  // In step with each other. An unpartitioned table has no partitions and one of the others.
  std::vector<LakeKey> partitions;
  std::vector<Served> directories;
  std::vector<Served> listings;

  ScanSize size;
  ScanPlan plan;
  Finding finding;
  ReadDamage damage;  // Rows of all its files; details of the one that the finding blames.
};

struct Query : Requester {
  // The look-up that has been made last, for the current part.
  enum class Stage : std::uint8_t { none, schema, names, partitions, files };

  std::span<QueryPart> parts() { return std::span(storage).first(part_count); }

  std::uint32_t number = 0;
  RandomKey key;
  Node* node = nullptr;
  const QuerySettings* settings = nullptr;
  Bin bin;
  Time arrived_at{};
  Time planned_at{};
  Duration read_delay{};

  std::size_t part = 0;
  Stage stage = Stage::none;
  std::int64_t keys_held = 0;                   // While it waits; counts towards the backlog.
  std::optional<std::uint64_t> went_backwards;  // The incident to blame, if it did.
  PerTier<LookupCounts> lookups{};

  Duration scan_length{};
  std::int64_t action = 0;

  std::vector<QueryPart> storage;  // Never shrinks, so that the parts' vectors keep their capacity.
  std::size_t part_count = 0;
};

// Names the cluster of wrong answers that follow from one write.
inline std::uint64_t incident_of(const Table& table, Time at) {
  return RandomKey{table.id}.with(at.count()).bits;
}

}  // namespace lakesim
