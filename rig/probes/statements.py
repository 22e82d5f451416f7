"""Runs single statements on Trino, and records the calls of each in order.

They show which queries ask for statistics, how partitions are batched, and what each of Trino's
own writes invalidates.
"""

from rig.engines.engine import Settings
from rig.engines.trino import Trino
from rig.probes.relayed import ALL_CACHES, RelayedCatalog, count_listings
from rig.recording import Row
from rig.workload import Table, day

# Trino writes `t` and `dim` itself, so they have column statistics. `wide` has none, and no files.
FACTS, DIMENSION = Table("t", "ORC", 4, 0), Table("dim", "ORC", 0, 0)
WIDE = Table("wide", "ORC", 260, 0)
FLUSH = "CALL system.flush_metadata_cache()"
JOIN = "SELECT count(*) FROM t JOIN dim USING (n)"
QUERIES = [
    "SELECT * FROM t",
    "SELECT * FROM t WHERE dt = '2024-01-02' AND n > 3",
    "SELECT count(*) FROM t",
    "SELECT n, sum(total) FROM t GROUP BY n",
    "SELECT count(DISTINCT n) FROM t",
    "SELECT * FROM t ORDER BY n LIMIT 3",
    "SELECT rank() OVER (PARTITION BY n ORDER BY total) FROM t",
    "SELECT n FROM t UNION ALL SELECT n FROM dim",
    "SELECT n FROM t WHERE n IN (SELECT n FROM dim)",
    "SELECT count(*) FROM t LEFT JOIN dim USING (n)",
    "SELECT count(*) FROM t a JOIN t b USING (n)",
    JOIN,
    "SELECT count(*) FROM wide",
    "SELECT count(*) FROM wide JOIN dim USING (n)",
]
REPEATS = [JOIN, JOIN, JOIN.replace("(n)", "(total)"), *[QUERIES[-1]] * 2]
WRITES = [
    "INSERT INTO t VALUES (1, 1, 1, 'x', '2024-01-04')",
    "INSERT INTO t VALUES (1, 1, 1, 'x', '2024-01-05')",
    "INSERT INTO dim VALUES (1, 1, 1, 'x')",
    "DELETE FROM t WHERE dt = '2024-01-01'",
    "ANALYZE t",
    "ANALYZE dim",
    "ALTER TABLE t EXECUTE optimize WHERE dt = '2024-01-04'",
    "CALL system.flush_metadata_cache(schema_name => CURRENT_SCHEMA, table_name => 't')",
    "ALTER TABLE t ADD COLUMN note varchar",
]
# It comes last, because queries fail after it.
OVERWRITE = "INSERT INTO t VALUES (1, 1, 1, 'x', 'y', '2024-01-04')"


def measure_catalog(trino: Trino, name: str, settings: Settings) -> list[Row]:
    catalog = RelayedCatalog(trino, name, settings)
    client = catalog.client
    rows: list[Row] = []

    def run(state: str, sql: str, session: str = "non_transactional_optimize_enabled=true") -> None:
        sql = sql.replace("CURRENT_SCHEMA", f"'{name}'")
        result = trino.execute(sql, Catalog=name, Schema=name, Session=f"{name}.{session}")
        rows.append(
            {
                "catalog": name,
                "state": state,
                "sql": sql,
                "error": result.error.partition(":")[0],
                "listings": count_listings(catalog.take_requests()),
                "metastore_calls": " ".join(catalog.take_calls()),
            }
        )

    for table in (FACTS, DIMENSION, WIDE):
        trino.create_table(client, table)
    for table in (FACTS, DIMENSION):
        days = [day(number) for number in range(table.partitions)]
        trino.must(client, trino.insert_sql(table, days, 1, table.rows), outside=True)
    trino.metastore.add_partitions(
        name, WIDE.name, [f"dt={day(n)}" for n in range(WIDE.partitions)]
    )

    for sql in QUERIES:
        trino.must(client, FLUSH)  # It leaves listings in their cache.
        run("after a flush", sql)
    trino.must(client, FLUSH)
    for sql in [*REPEATS, JOIN]:
        run("repeated", sql)
    for sql in WRITES:
        run("write", sql)
        run("after the write", JOIN)
    run("overwrite", OVERWRITE, "insert_existing_partitions_behavior=OVERWRITE")
    run("after the write", JOIN)
    return rows


def measure(trino: Trino) -> list[Row]:
    return measure_catalog(trino, "cached", ALL_CACHES) + measure_catalog(trino, "defaults", {})
