// The life of every query: it arrives, is planned, reads its files and is recorded. A query whose
// look-ups all hit is planned at once, without any event in the kernel.
#pragma once

#include <cstdint>

#include "sim/object_pool.h"
#include "sim/planning/planner.h"
#include "sim/reading/scans.h"

namespace lakesim {

class Queries {
 public:
  Queries(World& world, Planner& planner, Scans& scans, const RunSettings& run);

  void arrive(const Event& event);

  // The loads that the query waited for have ended.
  void resume(Query& query) { follow(query, planner_->resume(query)); }

  // Of the measured queries: how many have not ended, and whether all of those have been planned.
  std::int64_t open() const { return open_; }
  bool all_open_are_reading() const { return open_ == reading_; }

 private:
  void follow(Query& query, Planner::Progress progress);
  void end_scan(std::uint64_t number);
  void finish(Query& query);

  World* world_;
  Planner* planner_;
  Scans* scans_;
  const RunSettings* run_;
  ObjectPool<Query> pool_;
  bool tracks_last_read_ = false;
  std::uint64_t turn_ = 0;  // For routing by round robin.
  std::int64_t open_ = 0;
  std::int64_t reading_ = 0;
};

}  // namespace lakesim
