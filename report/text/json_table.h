// A table of results as JSON, which is an array with one object for each row, and as a CSV file.
#pragma once

#include <filesystem>

#include "io/json_output.h"

namespace lakesim {

// Reads a CSV file that lakesim wrote. An empty cell is null. A column holds numbers, or booleans,
// only if all of its other cells do. Columns of names, such as `policy` and `table`, always hold
// text, whatever users have called things. Throws InputError.
Json read_json_table(const std::filesystem::path& path);

// Writes rows that all have the same members. With no rows, it writes no file. Throws InputError.
void write_json_table(const std::filesystem::path& path, const Json& rows);

}  // namespace lakesim
