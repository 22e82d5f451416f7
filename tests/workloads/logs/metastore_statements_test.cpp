// The two logs of a real Hive Metastore, for 61 statements that Trino 434 ran against it.
#include <map>

#include "io/rows.h"
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

using WritesByStatement = std::map<std::string, Lines>;

std::filesystem::path statements_file(const std::string& name) {
  return source_path("tests/data/trino/statements/" + name);
}

// The writes of each statement that has any, sorted. A statement starts over a second after the one
// before it ends, so a time in whole seconds is enough to tell them apart.
WritesByStatement writes_by_statement(const std::string& log) {
  std::map<double, std::string> names_by_end;
  Input truth(statements_file("truth.csv"));
  const std::vector<WantedColumn> columns{{{"name"}, true}, {{"end"}, true}};
  for (const auto rows = open_rows(truth, columns); rows->next();) {
    names_by_end[std::stod(std::string((*rows)[1]))] = (*rows)[0];
  }
  REQUIRE(names_by_end.size() == 61);

  TestLogs logs;
  const double start = to_seconds(logs.add_file(statements_file(log)).facts().start);
  WritesByStatement writes;
  for (const std::string& event : logs.events()) {
    if (event.find(" read ") == std::string::npos) {
      Lines& lines = writes[names_by_end.lower_bound(start + std::stod(event))->second];
      lines.push_back(event.substr(event.find(' ') + 1));
      std::ranges::sort(lines);
    }
  }
  return writes;
}

// The writes of truth.csv, and those of the statements that create or drop a table. Neither log has
// a row for `insert_overwrite`, and Trino commits an Iceberg INSERT twice: rows, then statistics.
WritesByStatement true_writes() {
  const std::string commit = "commit_snapshot dw.events";
  return {
      {"create", {"create_table dw.orders"}},
      {"ctas", {"create_table dw.customers"}},
      {"insert_new",
       {"add_partition dw.orders[dt=2024-03-01]", "add_partition dw.orders[dt=2024-03-02]",
        "add_partition dw.orders[dt=2024-03-03]"}},
      {"insert_append", {"append_file dw.orders[dt=2024-03-01]"}},
      {"insert_select", {"add_partition dw.orders[dt=2024-03-04]"}},
      {"insert_flat", {"append_file dw.customers"}},
      {"ctas_partitioned",
       {"add_partition dw.copy[dt=2024-03-01]", "add_partition dw.copy[dt=2024-03-02]",
        "create_table dw.copy"}},
      {"delete_partition", {"drop_partition dw.orders[dt=2024-03-03]"}},
      {"add_column", {"alter_schema dw.orders"}},
      {"unregister", {"drop_partition dw.orders[dt=2024-03-04]"}},
      {"register", {"add_partition dw.orders[dt=2024-03-04]"}},
      {"optimize", {"replace_files dw.orders[dt=2024-03-01]"}},
      {"rename", {"alter_schema dw.copy"}},
      {"drop", {"drop_table dw.archive"}},
      {"two_keys_create", {"create_table dw.clicks"}},
      {"two_keys_insert",
       {"add_partition dw.clicks[dt=2024-03-01/region=a/b c]",
        "add_partition dw.clicks[dt=2024-03-01/region=eu]",
        "add_partition dw.clicks[dt=2024-03-02/region=__HIVE_DEFAULT_PARTITION__]"}},
      {"ice_create", {"create_table dw.events"}},
      {"ice_insert", {commit, commit}},
      {"ice_insert_again", {commit, commit}},
      {"ice_delete", {commit}},
      {"ice_update", {commit}},
      {"ice_add_column", {"alter_schema dw.events"}},
      {"ice_optimize", {commit}},
      {"ice_other_name", {commit, commit}},
      {"second_catalog_insert", {"append_file dw.orders[dt=2024-03-02]"}},
  };
}

void check_statements(WritesByStatement found, WritesByStatement expected) {
  for (const auto& [statement, writes] : found) {
    expected.try_emplace(statement);
  }
  for (const auto& [statement, writes] : expected) {
    CAPTURE(statement);
    CHECK(found[statement] == writes);
  }
}

}  // namespace

TEST_CASE("NOTIFICATION_LOG gives each statement's writes, and no others") {
  check_statements(writes_by_statement("notification_log.tsv"), true_writes());
}

TEST_CASE("the audit log gives each statement's writes, wherever its calls tell them apart") {
  WritesByStatement expected = true_writes();
  expected["two_keys_insert"][0] = "add_partition dw.clicks[dt=2024-03-01/region=a%2Fb c]";
  // These make the very calls of `add_column` and of `ice_delete`.
  expected["comment"] = {"alter_schema dw.customers"};
  expected["ice_add_column"] = {"commit_snapshot dw.events"};
  check_statements(writes_by_statement("metastore_audit.log"), expected);
}

TEST_CASE("Trino's log with its metastore's logs counts each write once") {
  TestLogs logs;
  logs.add_file(statements_file("trino_http_listener.jsonl.gz"));
  logs.add_file(statements_file("notification_log.tsv"));
  if (GENERATE(false, true)) {
    logs.add_file(statements_file("metastore_audit.log"));
  }
  const TraceFacts facts = logs.facts();
  CHECK(facts.writes[Action::add_partition] == 10);
  CHECK(facts.writes[Action::append_file] == 3);
  CHECK(facts.writes[Action::replace_files] == 2);
  CHECK(facts.writes[Action::drop_partition] == 2);
  CHECK(facts.writes[Action::commit_snapshot] == 9);
  CHECK(facts.writes[Action::create_table] == 5);
  CHECK(facts.writes[Action::drop_table] == 1);
}

}  // namespace lakesim
