// What `lakesim inspect --fit` says of a fit, and the file that it writes.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/inspect/inspection.h"
#include "report/text/table.h"

namespace lakesim {

// The metrics by which a fit is compared with its log, and their labels.
inline constexpr std::array<std::pair<const char*, const char*>, 6> kFitMetrics{{
    {"hit_rate", "Hit rate"},
    {"stale_lookup_rate", "Stale look-ups"},
    {"stale_query_rate", "Stale queries"},
    {"metastore_calls_per_s", "Metastore calls/s"},
    {"list_calls_per_s", "LISTs/s"},
    {"get_calls_per_s", "GETs/s"},
}};

// The fitted scenario's results beside the log's, at each TTL that was checked.
TextTable fit_table(const Fit& fit);

// Sentences on where the fit falls short.
std::vector<std::string> fit_warnings(const Fit& fit);

// The text of the scenario file. Requires an inspection that has a fit.
std::string fit_document(const Inspection& inspection, double scale);

// Whether a file's text is as `fit_document` gave it, so that a later fit may replace it.
bool is_untouched_fit(std::string_view text);

}  // namespace lakesim
