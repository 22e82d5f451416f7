// The life of a query: for each table its four look-ups, then the read. It runs through hits
// without an event, and parks on a miss until its loads end.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/lake/editor.h"
#include "sim/planning/lookups.h"
#include "sim/planning/pruning.h"
#include "sim/reading/scanner.h"

namespace lakesim {

class Planner {
 public:
  Planner(World& world, Loader& loader, LakeEditor& editor, const RunSettings& run);

  void arrive(const Event& event);
  void resume(Query& query);

  // Measured queries that have not ended.
  std::int64_t open_queries() const { return open_queries_; }
  bool all_open_are_reading() const { return open_queries_ == reading_queries_; }

  // Queries that wait for loads, and the partitions that they hold meanwhile.
  std::int64_t parked_queries() const { return parked_queries_; }
  std::int64_t parked_keys() const { return parked_keys_; }

  Lookups& lookups() { return lookups_; }

 private:
  void advance(Query& query);
  void step(Query& query, QueryPart& part);
  void after_schema(Query& query, QueryPart& part);
  void after_names(Query& query, QueryPart& part);
  void after_partitions(Query& query, QueryPart& part);
  void after_files(Query& query, QueryPart& part);
  void look_up_files(Query& query, QueryPart& part);
  std::span<const LakeKey> directory_keys(const QueryPart& part);

  void begin_reading(Query& query);
  Time scan_start(const Query& query) const;
  void end_action(std::uint64_t number);
  void finish(Query& query);

  World* world_;
  LakeEditor* editor_;
  const RunSettings* run_;
  Lookups lookups_;
  Pruner pruner_;
  Scanner scanner_;
  ObjectPool<Query> queries_;
  std::vector<LakeKey> keys_;
  bool tracks_last_read_ = false;
  std::uint64_t turn_ = 0;
  std::int64_t open_queries_ = 0;
  std::int64_t reading_queries_ = 0;
  std::int64_t parked_queries_ = 0;
  std::int64_t parked_keys_ = 0;
};

}  // namespace lakesim
