// The story of one wrong query, kept as an example.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/units.h"
#include "sim/measuring/outcome.h"
#include "workloads/table_group.h"
#include "workloads/tier.h"

namespace lakesim {

// Times count from the start of the warm-up.
struct Incident {
  Outcome outcome = Outcome::correct;
  Cause cause = Cause::none;
  std::string table;
  std::string group;
  std::string partition;  // Empty if the table has none, or none is to blame.
  std::string format;     // Of the table's files.
  TableFormat table_format = TableFormat::hive;

  // The value that misled the query.
  Tier tier = Tier::files;
  Time fetched_at{};               // When it was taken from the lake.
  std::optional<Time> written_at;  // The write that it missed or caught; none if a call failed.
  bool from_cache = false;         // Whether it was fetched before the query arrived.

  Time arrived_at{};
  Time planned_at{};
  std::optional<Time> read_at;  // None if the query failed while planning.

  // Of the file to blame, if one is:
  std::optional<Bytes> listed_size;
  std::optional<Bytes> opened_size;
  std::int64_t rows_expected = 0;
  std::int64_t rows_returned = 0;

  std::int64_t query_rows_lost = 0;  // Over all of the query's files.
};

}  // namespace lakesim
