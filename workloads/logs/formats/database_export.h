// Tables that a database's client has exported with tabs between the cells, as `mysql -B` does.
#pragma once

#include <string>
#include <string_view>

#include "io/input.h"
#include "io/rows.h"

namespace lakesim {

// A client puts no quotes around a cell, but a spreadsheet that saves the file again does, if the
// cell holds quotes itself. Consumes nothing.
TabStyle exported_tab_style(Input& input);

// The text of a cell; empty for NULL. `mysql -B` writes line breaks, tabs and backslashes as
// escapes, but with --raw it does not, and a file may have been saved again as CSV. So the escapes
// are undone if the cell could have been written that way. The result may refer to `storage`.
std::string_view exported_text(std::string_view cell, std::string& storage);

}  // namespace lakesim
