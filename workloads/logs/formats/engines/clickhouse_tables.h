// The tables of one row of ClickHouse's query_log: those that it lists, matched with its statement.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/formats/engines/clickhouse_values.h"
#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {

class ClickHouseTables {
 public:
  explicit ClickHouseTables(LogSink& sink) : sink_(sink) {}

  // Starts a row, from its cells `tables` and `partitions`. Throws InputError, with no place.
  void read(std::string_view tables, std::string_view partitions);

  // Whether the row listed any table, even one of the system's.
  bool were_listed() const { return were_listed_; }

  // Finds the tables that the statement names. Unless `only_listed`, it adds those that the row did
  // not list. `database` is the session's, and must outlive the row.
  void match(const SqlStatement& statement, std::string_view database, bool only_listed);

  // In the order in which the statement names the tables. Valid until the next row.
  std::span<const ReadClaim> reads(const SqlStatement& statement);

  // Makes the statement's writes, and returns whether there were any. `claim` has their time.
  bool claim_changes(const SqlStatement& statement, const WriteClaim& claim);

 private:
  struct Table {
    std::string name;  // Without quotes.
    std::vector<TargetId> partitions;
    TableScans scans;
    std::size_t position = ~std::size_t{0};  // Of its first scan.
    bool is_changed = false;
  };

  Table* find(const SqlName& name);
  Table* find_or_add(const SqlName& name, bool only_listed);

  LogSink& sink_;
  ClickHouseValues values_;
  std::vector<Table> tables_;
  std::vector<ReadClaim> reads_;
  std::string_view database_;
  bool were_listed_ = false;
};

}  // namespace lakesim
