// Brings what the next events will touch into the processor's cache. It changes no result.
//
// An event follows a chain of pointers, from its table to a partition, a directory and a listing.
// In a large lake each link is a wait for memory. Here a whole batch of events goes down that chain
// together, one link at a time, so that their waits overlap.
#pragma once

#include <span>
#include <vector>

#include "sim/world.h"

namespace lakesim {

class Prefetcher {
 public:
  explicit Prefetcher(World& world);

  void prepare_for(std::span<const Event> events);

 private:
  struct TableVisit {
    const Event* event;
    const TableRead* read;  // Null for a write.
    Table* table;
  };
  struct PartitionVisit {
    const Table* table;
    std::uint32_t ordinal;
    LakeKey key;
    bool is_read;
  };
  struct DirectoryVisit {
    const Directory* directory;
    bool is_read;
  };

  // The links, in order. Each reads what the one before has fetched.
  void fetch_tables(std::span<const Event> events);
  void fetch_rest_of_tables();
  void fetch_versions();
  void fetch_partition_keys();
  void fetch_partitions();
  void fetch_directories();
  void fetch_listings();
  void fetch_cached_values();

  void choose_partitions(const TableVisit& visit);
  void will_look_up(Tier tier, LakeKey key);

  World* world_;
  Node* node_;  // Null in a cluster, where a query's node is not known before it arrives.
  std::uint32_t batch_ = 0;
  std::vector<TableVisit> tables_;
  std::vector<PartitionVisit> partitions_;
  std::vector<DirectoryVisit> directories_;
  PerTier<std::vector<LakeKey>> looked_up_;
  std::vector<Stretch> chosen_;
};

}  // namespace lakesim
