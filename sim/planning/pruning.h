// Choosing a query's partitions from the list that it was served, and what a stale list cost it.
#pragma once

#include <optional>
#include <vector>

#include "sim/planning/query.h"

namespace lakesim {

class Pruner {
 public:
  explicit Pruner(Lake& lake) : lake_(&lake) {}

  // The list that the query asks for, in an engine that caches one for each filter. Here and below,
  // `seed` decides the random draws of the query's selection.
  NameList& filtered_list(QueryPart& part, RandomKey seed);

  // Fills `part.partitions`, oldest first.
  void choose(QueryPart& part, RandomKey seed);

  // The same choice, as ordinals.
  const std::vector<Stretch>& choose_ordinals(const QueryPart& part, RandomKey seed);

  // After `choose`: whether the true list at the query's arrival would have given other partitions.
  bool differs_from_truth(const QueryPart& part, RandomKey seed);

  // After `choose`, if the true list would have given the query a partition that it lacks: since
  // when its answer has been out of date.
  std::optional<Time> missed_since(const QueryPart& part, RandomKey seed);

 private:
  void select(const QueryPart& part, const Names& names, RandomKey seed,
              std::vector<Stretch>& ordinals) const;
  NameList& list_for_selection(QueryPart& part, RandomKey seed);
  void add_dropped_partitions(NameList& list, QueryPart& part) const;

  Lake* lake_;
  std::vector<Stretch> chosen_;
  std::vector<Stretch> wanted_;
};

}  // namespace lakesim
