// Parses statements, and spells what they read and change for comparison.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "tests/support/testing.h"
#include "workloads/logs/pruning/partition_filter.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {

// Every table of these tests is partitioned by day and region.
inline const std::vector<PartitionColumn> kSampleColumns{{"dt", ValueType::day},
                                                         {"region", ValueType::text}};

// A Tuesday.
inline LocalTime sample_now() { return parse_local_time("2024-03-05 10:30:00").value(); }

inline std::string spelt_sql_name(const SqlName& name) {
  std::vector<std::string_view> parts{name.catalog, name.database, name.table};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "."));
}

inline bool filter_passes(const PartitionFilter& filter, const std::vector<std::string>& keys) {
  return std::ranges::any_of(filter.boxes(), [&](const auto& box) { return is_in_box(keys, box); });
}

// Which of 1 to 5 March 2024 in the regions eu and us the filter passes, as "[1,2eu]". It is empty
// for all of them, and a question mark follows if the filter is not exact.
inline std::string spelt_filter(RowFilter rows) {
  const PartitionFilter filter(rows, kSampleColumns);
  std::vector<std::string> passed;
  for (int day = 1; day <= 5; ++day) {
    const auto passes = [&](std::string_view region) {
      return filter_passes(filter,
                           {value_key(fmt::format("2024-03-0{}", day), ValueType::day).value(),
                            value_key(region, ValueType::text).value()});
    };
    if (passes("eu") || passes("us")) {
      passed.push_back(fmt::format("{}{}", day, !passes("us") ? "eu" : !passes("eu") ? "us" : ""));
    }
  }
  return (filter.passes_all() ? "" : fmt::format("[{}]", fmt::join(passed, ","))) +
         (filter.is_exact() ? "" : "?");
}

// As "append_file t dt=1; a[1,2]; b", or the statement's kind if it has neither.
inline std::string spelt_statement(std::string_view sql, SqlDialect dialect) {
  SqlParser parser(dialect);
  const SqlStatement& statement = parser.parse(sql, sample_now());
  if (statement.kind == StatementKind::not_understood) {
    return "not understood";
  }
  std::vector<std::string> parts;
  for (const SqlChange& change : statement.changes) {
    parts.push_back(fmt::format("{} {}{}{}", name_of(change.action), spelt_sql_name(change.table),
                                change.partition.empty() ? "" : " " + change.partition,
                                change.filter ? " where" + spelt_filter(*change.filter) : ""));
  }
  for (const SqlScan& scan : statement.scans) {
    parts.push_back((statement.kind == StatementKind::inspection ? "inspect " : "") +
                    spelt_sql_name(scan.table) + spelt_filter(scan.filter));
  }
  return parts.empty() ? "nothing" : fmt::format("{}", fmt::join(parts, "; "));
}

struct SqlCase {
  std::string sql;
  std::string expected;
};

inline void check_sql_cases(SqlDialect dialect, const std::vector<SqlCase>& cases,
                            const std::string& prefix = "") {
  for (const auto& [sql, expected] : cases) {
    CAPTURE(sql);
    CHECK(spelt_statement(prefix + sql, dialect) == expected);
  }
}

}  // namespace lakesim
