// Decompressing a value that is held in memory, such as one cell of an export.
#pragma once

#include <string>
#include <string_view>

namespace lakesim {

// Throws InputError, with `what` as its subject, unless `compressed` is one whole gzip stream.
std::string gunzipped(std::string_view compressed, std::string_view what);

}  // namespace lakesim
