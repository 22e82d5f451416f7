// What `lakesim inspect` shows of a key trace.
#pragma once

#include <string>

#include "analysis/inspect/key_profile.h"
#include "report/inspect/inspection_page.h"

namespace lakesim {

InspectionPage key_inspection_page(const std::string& name, const KeyProfile& profile);

}  // namespace lakesim
