// A synthetic workload as rates: how often each key is read and written. Neighbouring tables, and
// neighbouring partitions, whose rates are nearly equal are taken together, so that the work grows
// with the range of the rates and not with the number of keys.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "experiment/running/model.h"

namespace lakesim {

// The reads that one query stream makes of one table group, as its first table or as one join.
struct ReadDemand {
  const QueryStream* stream = nullptr;
  const TableChoice* choice = nullptr;
  double rate = 0;            // Per second, on the whole group.
  std::vector<double> rates;  // On one table of each class.

  double partitions = 1;  // The mean number that a query selects.
  double batches = 1;     // The mean number of calls that would load them all.
  bool selects_several = false;
};

// A table's keys in one tier. A band is a run of neighbouring partitions that are read and written
// about equally often. The first band starts at the newest partition.
struct KeyBands {
  std::vector<double> widths;                // Keys in each band.
  std::vector<std::vector<double>> read;     // By read, then band: the chance of a look-up.
  std::vector<std::vector<double>> written;  // By write stream, then band.
};

struct GroupDemand {
  const TableGroup* settings = nullptr;
  TableFormat format = TableFormat::hive;
  std::vector<double> tables;  // How many are in each class of equally popular tables.
  std::vector<ReadDemand> reads;
  std::vector<const WriteStream*> writes;
  KeyBands per_table;
  KeyBands per_partition;  // As per_table, unless these are partitioned Hive tables.

  double partitions = 0;         // Of one Hive table, half way through the measured period.
  double partitions_added = 0;   // To one table, per second.
  std::vector<double> appended;  // By band: files appended by the middle of the period.

  PerTier<std::string> unmet_assumptions;  // Why a tier has no closed form, if it has none.

  const KeyBands& bands(Tier tier) const {
    return tier >= Tier::partitions ? per_partition : per_table;
  }

  // Whether queries look up the tier, and its keys are fixed. Those of `metadata_files` are not.
  bool uses(Tier tier) const;
  bool is_superseded_by(Action action, Tier tier) const;
  double commits_per_second() const;  // To one table.
  bool is_written_by(Action action) const;
  bool follows_the_day() const;
};

struct Demand {
  explicit Demand(const Model& model);

  std::string unmet_assumption;  // If not empty, nothing can be predicted and there are no groups.
  std::vector<GroupDemand> groups;
  double queries_per_second = 0;
};

}  // namespace lakesim
