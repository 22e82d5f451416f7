// An S3 Inventory report as a catalog. The report lists every object of a bucket, in CSV files that
// have no header. Its manifest.json names those files and their columns.
#pragma once

#include <filesystem>
#include <vector>

#include "io/input.h"
#include "workloads/trace.h"

namespace lakesim {

// These two consume nothing.
bool is_inventory_manifest(Input& input);
bool is_inventory_csv(Input& input);

// A row for each table that has current data files, ordered by name. `folder` is the manifest's.
// Memory grows with the number of partitions, not of objects. Throws InputError.
std::vector<CatalogRow> read_inventory(Input& manifest, const std::filesystem::path& folder);

}  // namespace lakesim
