// What theory says of the metadata files of Iceberg and Delta tables. Each file is needed from the
// commit that writes it until the one that replaces it, and is read at random in between.
#pragma once

#include "analysis/predict/flows.h"

namespace lakesim {

inline constexpr const char* kMetadataFilesCompete =
    "metadata files compete for a limited capacity, and their sizes follow each table's history";

// The mean number of files that a Delta plan opens: the newest checkpoint and each later commit.
double mean_log_files(const GroupDemand& group);

// Widens the error of the memory of a pointer whose size follows the table's history. Call it
// before the population's cache is solved.
void add_history_error(KeyPopulation& pointers, const PlanningRules& planning,
                       const Period& period);

// `others` are the flows of the group's other tiers. The group must be read, and not be Hive's.
TierFlow metadata_files_flow(const GroupDemand& group, const PerTier<CachingRule>& rules,
                             const PerTier<TierFlow>& others, const CachePlan& plan,
                             const Model& model);

// No read of a snapshot is short, and none fails unless files are deleted.
RaceChances clean_up_chances(const GroupDemand& group, const Period& period);

}  // namespace lakesim
