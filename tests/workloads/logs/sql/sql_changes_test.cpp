#include "tests/workloads/logs/sql/sql_testing.h"

namespace lakesim {

TEST_CASE("ClickHouse's statements become the right writes") {
  check_sql_cases(
      SqlDialect::clickhouse,
      {
          {"/* x */ -- y\n INSERT INTO TABLE `a-b`.\"c\" VALUES (1)", "append_file a-b.c"},
          {"INSERT INTO t (a, b) FORMAT CSV select 1 from x", "append_file t"},
          {"WITH x AS (SELECT 1 FROM a) INSERT INTO b SELECT * FROM x", "append_file b; a"},
          {"INSERT INTO b WITH x AS (SELECT 1 FROM a) SELECT * FROM x", "append_file b; a"},
          {"INSERT INTO FUNCTION s3('x') SELECT 1 FROM a", "a"},
          {"ALTER TABLE hive.s.t ON CLUSTER c DROP PARTITION ID '2024'",
           "drop_partition hive.s.t 2024"},
          {"ALTER TABLE t DROP PARTITION '1', DROP PARTITION 2, DETACH PARTITION '3'",
           "drop_partition t 1; drop_partition t 2; drop_partition t 3"},
          {"ALTER TABLE t (DROP PARTITION '1'), (DROP PARTITION '2')",
           "drop_partition t 1; drop_partition t 2"},
          {"ALTER TABLE t DROP PARTITION tuple('2024-03-01', 2)", "drop_partition t 20240301-2"},
          {"ALTER TABLE t DROP PARTITION toYYYYMM(today())", "drop_partition t 202403"},
          {"ALTER TABLE t DROP PARTITION WHERE dt < '2024-03-03'", "drop_partition t where[1,2]"},
          {"ALTER TABLE t REPLACE PARTITION '1' FROM u", "replace_files t 1"},
          {"ALTER TABLE t MOVE PARTITION '1' TO TABLE u", "drop_partition t 1; append_file u 1"},
          {"ALTER TABLE t UPDATE a = 1, comment = 2 WHERE dt = today()",
           "replace_files t where[5]"},
          {"ALTER TABLE t DELETE IN PARTITION '1' WHERE a = 1", "replace_files t 1"},
          {"ALTER TABLE t DROP COLUMN c", "alter_schema t"},
          {"OPTIMIZE TABLE t PARTITION '1' FINAL", "replace_files t 1"},
          {"TRUNCATE TABLE IF EXISTS t", "replace_files t where"},
          {"CREATE OR REPLACE TABLE t ENGINE = Memory AS SELECT 1 FROM a",
           "drop_table t; create_table t; a"},
          {"CREATE TABLE t AS other", "create_table t"},
          {"DROP TABLE IF EXISTS a, b SYNC", "drop_table a; drop_table b"},
          {"RENAME TABLE a TO b, c TO d", "alter_schema a; alter_schema c"},
          {"EXCHANGE TABLES a AND b", "alter_schema a; alter_schema b"},
      });
}

TEST_CASE("Hive's statements become the right writes") {
  check_sql_cases(
      SqlDialect::mysql,
      {
          {"insert overwrite table t partition (DT='1', r=2) select 1", "replace_files t dt=1/r=2"},
          {"INSERT INTO t PARTITION (dt) SELECT 1", "append_file t"},
          {"INSERT OVERWRITE t PARTITION (dt='2024-03-02', region) SELECT 1",
           "replace_files t where[2]"},
          {"INSERT INTO t WITH LABEL x SELECT * FROM a", "append_file t; a"},
          {"LOAD DATA INPATH 'x' OVERWRITE INTO TABLE t PARTITION (dt=\"a/b\")",
           "replace_files t dt=a%2Fb"},
          {"ALTER TABLE t ADD IF NOT EXISTS PARTITION (dt='x') LOCATION 'y' PARTITION (dt='z')",
           "add_partition t dt=x; add_partition t dt=z"},
          {"ALTER TABLE t DROP IF EXISTS PARTITION (dt<'2024-03-03'), PARTITION (dt='2024-03-05', "
           "region='eu')",
           "drop_partition t where[1,2]; drop_partition t where[5eu]"},
          {"ALTER TABLE t PARTITION (dt='x') SET LOCATION 'y'", "move_partition t dt=x"},
          {"ALTER TABLE t PARTITION (dt='x') RENAME TO PARTITION (dt='y')",
           "drop_partition t dt=x; add_partition t dt=y"},
          {"ALTER TABLE t ADD COLUMNS (a int, b int)", "alter_schema t"},
          {"REFRESH EXTERNAL TABLE hive.dw.t", "refresh_table hive.dw.t"},
      });
}

TEST_CASE("Trino's statements become the right writes") {
  check_sql_cases(
      SqlDialect::trino,
      {
          {"DELETE FROM t WHERE t.dt IN ('2024-03-01', '2024-03-03')",
           "replace_files t where[1,3]"},
          {"UPDATE t SET a = (SELECT 1 FROM u) WHERE region = 'eu' AND dt = '2024-03-01'",
           "replace_files t where[1eu]; u"},
          {"MERGE INTO t USING (SELECT * FROM u WHERE dt = '2024-03-01') s ON t.a = s.a WHEN "
           "MATCHED THEN DELETE",
           "replace_files t; u[1]"},
          {"ALTER TABLE t EXECUTE optimize(file_size_threshold => '1MB') WHERE dt = '2024-03-01'",
           "replace_files t where[1]"},
          {"CREATE TABLE t WITH (format = 'ORC') AS SELECT * FROM a WITH NO DATA",
           "create_table t; a"},
          {"CALL system.register_partition('dw', 't', ARRAY['dt', 'r'], ARRAY['1', 'a:b'], 'x')",
           "add_partition dw.t dt=1/r=a%3Ab"},
          {"CALL hive.system.unregister_partition(table_name => 't', schema_name => 'dw', "
           "partition_values => ARRAY['1'], partition_columns => ARRAY['dt'])",
           "drop_partition hive.dw.t dt=1"},
          {"EXPLAIN ANALYZE INSERT INTO t SELECT * FROM a", "append_file t; a"},
          {"EXPLAIN (TYPE IO) INSERT INTO t SELECT * FROM a", "inspect a; inspect t"},
          {"DESCRIBE t", "inspect t"},
          {"SHOW STATS FOR (SELECT * FROM t WHERE dt = '2024-03-01')", "inspect t[1]"},
          {"ANALYZE t", "t"},
      });
}

TEST_CASE("a statement that leaves rows, files and columns alone is no write") {
  for (const char* sql : {"ALTER TABLE t FREEZE",
                          "ALTER TABLE t FREEZE PARTITION '1' WITH NAME 'x'",
                          "ALTER TABLE t SET FILEFORMAT ORC",
                          "ALTER TABLE t PARTITION (dt='1') SET FILEFORMAT ORC",
                          "ALTER TABLE t MODIFY COMMENT 'x'",
                          "ALTER TABLE t COMMENT COLUMN a 'x'",
                          "ALTER TABLE t MODIFY COLUMN a COMMENT 'x'",
                          "COMMENT ON TABLE t IS 'x'",
                          "ALTER TABLE t SET TBLPROPERTIES ('comment' = 'x')",
                          "ALTER TABLE t SET PROPERTIES a = 1, b = 2",
                          "ALTER TABLE t MODIFY SETTING a = 1, b = 2",
                          "ALTER TABLE t RESET SETTING a, b",
                          "ALTER TABLE t DROP DETACHED PARTITION '1'",
                          "ALTER TABLE t MOVE PARTITION '1' TO DISK 'x'",
                          "ALTER TABLE t ADD INDEX i a TYPE minmax",
                          "ALTER TABLE t UPDATE STATISTICS SET ('a'='1')",
                          "CREATE VIEW v AS SELECT * FROM t",
                          "DROP VIEW v",
                          "CREATE TEMPORARY TABLE t (a int)",
                          "SHOW TABLES"}) {
    CAPTURE(sql);
    CHECK(spelt_statement(sql, SqlDialect::clickhouse) == "nothing");
  }
}

TEST_CASE("a statement that is not understood is never guessed to be a write") {
  for (const char* sql :
       {"", "/* never closed", "SELEC 1", "MSCK REPAIR TABLE t", "ALTER TABLE t FROB",
        "CALL system.sync_partition_metadata('dw', 't', 'ADD')", "INSERT INTO",
        "ALTER TABLE t DROP PARTITION f(x)", "ALTER TABLE t DROP PARTITION '1', FROB x y",
        "DROP SCHEMA dw CASCADE"}) {
    CAPTURE(sql);
    CHECK(spelt_statement(sql, SqlDialect::trino) == "not understood");
  }
}

}  // namespace lakesim
