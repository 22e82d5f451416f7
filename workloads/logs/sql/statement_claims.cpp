#include "workloads/logs/sql/statement_claims.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace lakesim {
namespace {

std::string lower_name_or(std::string_view name, std::string_view otherwise) {
  std::string lower(name.empty() ? otherwise : name);
  std::ranges::transform(lower, lower.begin(), absl::ascii_tolower);
  return lower;
}

}  // namespace

bool names_agree(std::string_view one, std::string_view other) {
  return one.empty() || other.empty() ||
         std::ranges::equal(one, other, {}, absl::ascii_tolower, absl::ascii_tolower);
}

bool may_be_lake_catalog(std::string_view name) {
  constexpr std::string_view kOtherConnectors[]{
      "bigquery",   "blackhole", "cassandra", "clickhouse", "druid",      "elasticsearch", "faker",
      "jdbc",       "jmx",       "kafka",     "mariadb",    "memory",     "mongodb",       "mysql",
      "opensearch", "oracle",    "pinot",     "postgres",   "postgresql", "prometheus",    "redis",
      "redshift",   "snowflake", "sqlserver", "system",     "tpcds",      "tpch"};
  return !name.starts_with('$') && std::ranges::count(kOtherConnectors, name) == 0;
}

FullTableName::FullTableName(const SqlName& name, std::string_view usual_catalog,
                             std::string_view usual_database)
    : catalog(lower_name_or(name.catalog, usual_catalog)),
      database(lower_name_or(name.database, usual_database)),
      table(lower_name_or(name.table, "")) {}

void TableScans::add(RowFilter filter) {
  const auto add_alternative = [this](RowFilter alternative) {
    all_.append(1, static_cast<char>(FilterOp::all_of)).append(alternative) +=
        static_cast<char>(FilterOp::end);
  };
  if (++count_ == 1) {
    first_ = filter;
    return;
  }
  if (count_ == 2) {
    all_ = static_cast<char>(FilterOp::any_of);
    add_alternative(first_);
  } else {
    all_.pop_back();
  }
  add_alternative(filter);
  all_ += static_cast<char>(FilterOp::end);
}

std::uint32_t TableScans::filter(LogSink& sink, TargetId table, FilterUse use) const {
  return empty() ? 0 : sink.filter({table, count_ == 1 ? first_ : all_, use});
}

void claim_change(LogSink& sink, const SqlChange& change, WriteClaim claim,
                  absl::FunctionRef<TargetId(std::string_view partition)> target) {
  claim.action = change.action;
  claim.target = target(change.partition);
  claim.filter =
      change.filter ? sink.filter({claim.target, *change.filter, FilterUse::selects}) : 0;
  claim.origin = WriteOrigin::logging_engine;
  claim.adds_if_new = !change.filter;
  claim.if_absent = change.if_absent;
  if (!change.partition_columns.empty()) {
    sink.describe(claim.target,
                  {.is_partitioned = true, .partition_columns = change.partition_columns});
  }
  sink.write(claim);
}

std::string columns_in_filter(RowFilter filter) {
  std::vector<std::string_view> columns;
  while (!filter.empty()) {
    const FilterElement element = take_filter_element(filter);
    // The words of an expression that was not understood may be keywords.
    if (!element.values.empty() && std::ranges::count(columns, element.column) == 0) {
      columns.push_back(element.column);
    }
  }
  return fmt::format("{}", fmt::join(columns, "/"));
}

RowFate reason_to_skip(const SqlStatement& statement, bool has_failed) {
  if (has_failed) {
    return statement.kind == StatementKind::change ? "failed write"
                                                   : "failed before it read a table";
  }
  if (statement.kind == StatementKind::not_understood) {
    return kNotUnderstood;
  }
  return statement.kind == StatementKind::other ? "neither reads nor changes a table"
                                                : "no table of the lake";
}

}  // namespace lakesim
