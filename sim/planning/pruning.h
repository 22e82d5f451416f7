// Choosing a query's partitions from the list that it was served, and what a stale list cost it.
#pragma once

#include <optional>
#include <vector>

#include "sim/planning/query.h"

namespace lakesim {

class Pruner {
 public:
  explicit Pruner(Lake& lake) : lake_(&lake) {}

  // Fills `part.partitions`, oldest first. `key` decides the selection's draws.
  void choose(QueryPart& part, RandomKey key);

  // After `choose`, if the true list at the query's arrival would have given it a partition that it
  // lacks: since when its answer has been out of date.
  std::optional<Time> missed_since(const QueryPart& part, RandomKey key);

 private:
  void select(const QueryPart& part, const Names& names, RandomKey key,
              std::vector<Stretch>& ordinals) const;

  Lake* lake_;
  std::vector<Stretch> chosen_;
  std::vector<Stretch> wanted_;
};

}  // namespace lakesim
