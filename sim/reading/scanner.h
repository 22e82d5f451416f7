// A query's reading of the files that it listed.
//
// A scan takes time, but costs one event: at its end, each file is read against the history of its
// directory over the scan. A listing that is still current then needs no work at all.
#pragma once

#include <span>
#include <vector>

#include "sim/planning/query.h"
#include "sim/reading/read_file.h"

namespace lakesim {

// One action of a query.
struct ScanTimes {
  Time job_start;
  Time scan_start;
  Time end;  // Now.
};

class Scanner {
 public:
  explicit Scanner(World& world) : world_(&world) {}

  // Notes on `part` whatever goes wrong. Of several actions, the one that loses most rows counts.
  void read(const Query& query, QueryPart& part, const ScanTimes& times);

 private:
  struct ListingRead {
    const QueryPart* part;
    const Directory* directory;
    Listing* listed;
    ScanTimes times;
    double position;
    RandomKey seed;
  };

  void find_states(const Directory& directory, Time since);
  ReadDamage read_listing(const ListingRead& target);
  FilesRead read_in_blocks(const ListingRead& target);
  RaceMemo& race_memo(const ListingRead& target, std::size_t block_size) const;
  std::uint32_t rewrites_at(Time time) const;
  FilesRead read_files(const ListingRead& target, std::size_t first, std::size_t end,
                       double position);
  void find_history(const ListingRead& target, std::size_t index);
  void read_one(const ListingRead& target, std::size_t index, double& position, FilesRead& files);

  World* world_;
  std::vector<const Listing*> states_;            // Of the directory at hand, over the job.
  std::vector<const Listing*> rewritten_states_;  // Less those that only add a file.
  std::vector<ObjectState> history_;
  std::vector<File> versions_;
};

}  // namespace lakesim
