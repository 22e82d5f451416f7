// The figures of `lakesim inspect` as CSV files, for scripts. docs/results.md lists the columns.
#pragma once

#include <filesystem>

#include "analysis/inspect/key_profile.h"
#include "report/inspect/inspection.h"

namespace lakesim {

// Both throw InputError.
void write_inspection_csv(const Inspection& inspection, const std::filesystem::path& folder);
void write_inspection_csv(const KeyProfile& profile, const std::filesystem::path& folder);

}  // namespace lakesim
