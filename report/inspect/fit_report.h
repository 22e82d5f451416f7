// What `lakesim inspect --fit` says of a fit, and the file that it writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/inspect/inspection.h"
#include "report/text/table.h"

namespace lakesim {

// The fitted scenario's results beside the log's, at each TTL that was checked.
TextTable fit_table(const Fit& fit);

// Sentences on where the fit falls short.
std::vector<std::string> fit_warnings(const Fit& fit);

// The text of the scenario file. Requires an inspection that has a fit.
std::string fit_document(const Inspection& inspection, double scale);

// Whether a file's text is as `fit_document` gave it, so that a later fit may replace it.
bool is_untouched_fit(std::string_view text);

}  // namespace lakesim
