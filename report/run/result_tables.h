// The tables that the terminal and the page show. A table with nothing to say has no rows.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/findings/findings.h"
#include "report/run/sweep_grid.h"
#include "report/text/table.h"

namespace lakesim {

using CellList = std::vector<const Cell*>;
using MetricList = std::vector<std::string_view>;

// Every cell, or if there are more than `most`, only the contenders of `focus`.
CellList cells_to_show(const SweepGrid& grid, const Cell& focus, std::size_t most);

// What to say under a table that does not show every cell.
std::string rows_left_out(const SweepGrid& grid, const Cell& focus);

// Whether any table is planned from metadata files, as Iceberg and Delta tables are.
bool reads_metadata_files(const Cell& cell);

// Those of `wanted` that have a value in some cell.
MetricList with_values(const CellList& cells, MetricList wanted);

// Takes the columns that describe a cache out of `shown` if no cell caches anything.
void drop_cache_columns_if_unused(const CellList& cells, MetricList& shown);

// A row for each cell. `marked` may be null.
TextTable summary_table(const SweepGrid& grid, const CellList& cells, const MetricList& shown,
                        const Cell* marked);

// A row for each cell, with its calls and wrong answers in units that people feel. It has no rows
// unless those can be told for `focus`. `marked` may be null.
TextTable overview_table(const SweepGrid& grid, const CellList& cells, const Cell& focus,
                         const Cell* marked);

// A row for each tier or table group of each cell, with the metrics that have values.
TextTable parts_table(const SweepGrid& grid, const CellList& cells, std::vector<Row> Cell::* parts,
                      MetricList shown);

TextTable differences_table(const SweepGrid& grid, const CellList& cells);
TextTable prediction_table(const SweepGrid& grid, const CellList& cells);

// "queries.csv (native): 1,000 rows used, 3 skipped (3 not a query)."
std::string account_sentence(const LogAccount& account);

// "5 policies, 5 replications of 7 d".
std::string extent_of(const SweepGrid& grid);

}  // namespace lakesim
