"""Records the event log of a local Spark that runs one statement of each kind.

Usage: python rig/spark_statements.py OUT      Needs pyspark and Java; see docs/rig.md.

OUT gets the event log, in the folder and with the compression that Spark uses by default. It keeps
the events that describe SQL executions and the catalog, without this machine's paths.
"""

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

KEPT_EVENTS = re.compile("SQLExecution|DriverAccum|SQLAdaptiveExec|catalyst.catalog|LogStart")
DAYS = "SELECT id, concat('2024-03-0', id + 1) FROM range(0, 6, 1, 1)"
HOURS = "SELECT id, cast('2024-03-01' AS date) + int(id / 3), id % 3 + 9 FROM range(0, 6, 1, 1)"

STATEMENTS: list[str | Callable[[Any], Any]] = [
    "CREATE DATABASE dw",
    "CREATE TABLE dw.orders (id BIGINT, dt STRING) USING parquet PARTITIONED BY (dt)",
    "CREATE TABLE dw.clicks (id BIGINT, day DATE, hour INT) USING orc PARTITIONED BY (day, hour)",
    "CREATE TABLE dw.legacy (id BIGINT) PARTITIONED BY (dt STRING) STORED AS TEXTFILE",
    "CREATE TABLE dw.converted (id BIGINT) PARTITIONED BY (dt STRING) STORED AS PARQUET",
    "CREATE TABLE dw.customers USING parquet AS SELECT id FROM range(3)",
    "CREATE VIEW dw.recent AS SELECT * FROM dw.orders WHERE dt >= '2024-03-05'",
    "SET hive.exec.dynamic.partition.mode = nonstrict",
    f"INSERT INTO dw.orders {DAYS}",
    f"INSERT INTO dw.clicks {HOURS}",
    "INSERT INTO dw.legacy PARTITION (dt = '2024-03-01') VALUES (1)",
    "INSERT OVERWRITE dw.legacy PARTITION (dt = '2024-03-02') VALUES (2)",
    "INSERT INTO dw.converted PARTITION (dt = '2024-03-01') VALUES (1)",
    "ALTER TABLE dw.orders ADD PARTITION (dt = '2024-03-07') PARTITION (dt = '2024-03-08')",
    "SELECT * FROM dw.orders WHERE dt = '2024-03-02'",
    "SELECT * FROM dw.orders",
    "SELECT * FROM dw.orders WHERE dt BETWEEN '2024-03-02' AND '2024-03-05' AND id > 0",
    "SELECT * FROM dw.orders WHERE dt IN ('2024-03-01', '2024-03-03') OR dt > '2024-03-07'",
    "SELECT * FROM dw.orders WHERE dt >= DATE '2024-03-06'",
    "SELECT * FROM dw.orders WHERE dt = '2030-01-01'",
    "SELECT * FROM dw.clicks WHERE day = '2024-03-02' AND hour >= 10",
    "SELECT * FROM dw.clicks WHERE hour IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 20, 21, 22)",
    "SELECT * FROM dw.legacy WHERE dt = '2024-03-02'",
    "SELECT * FROM dw.converted WHERE dt < '2024-03-02'",
    "SELECT count(*) FROM dw.recent JOIN dw.customers USING (id)",
    "SELECT * FROM dw.customers WHERE id = (SELECT max(id) FROM dw.orders WHERE dt = '2024-03-01')",
    "SELECT * FROM dw.orders WHERE dt = '2024-03-01' UNION SELECT * FROM dw.recent",
    "SELECT * FROM dw.orders WHERE dt = (SELECT max(dt) FROM dw.legacy)",
    "SELECT raise_error('stop') FROM dw.customers",
    "INSERT INTO dw.orders PARTITION (dt = '2024-03-01') SELECT 1 / (id - id) FROM dw.customers",
    "INSERT INTO dw.orders PARTITION (dt = '2024-03-02') SELECT id FROM dw.customers",
    "INSERT OVERWRITE dw.orders PARTITION (dt = '2024-03-03') VALUES (7)",
    "INSERT OVERWRITE dw.clicks PARTITION (day = '2024-03-01', hour) VALUES (1, 9), (2, 10)",
    "INSERT OVERWRITE dw.customers VALUES (1)",
    "SET spark.sql.sources.partitionOverwriteMode = dynamic",
    "INSERT OVERWRITE dw.orders VALUES (1, '2024-03-08')",
    "INSERT OVERWRITE dw.orders SELECT id, '2024-03-09' FROM dw.customers",
    "INSERT INTO dw.orders PARTITION (dt = '2024-03-09') SELECT id FROM range(3) WHERE id > 5",
    "CREATE TABLE dw.copy USING parquet AS SELECT id FROM dw.orders WHERE dt = '2024-03-04'",
    lambda spark: spark.table("dw.customers").write.mode("append").saveAsTable("dw.copy"),
    lambda spark: spark.table("dw.customers").write.mode("overwrite").saveAsTable("dw.copy"),
    lambda spark: spark.read.parquet("warehouse/dw.db/orders").where("dt = '2024-03-04'").collect(),
    lambda spark: spark.range(1).write.mode("append").parquet("warehouse/dw.db/customers"),
    "CACHE TABLE dw.copy",
    "SELECT * FROM dw.copy",
    "UNCACHE TABLE dw.copy",
    "USE dw",
    "ALTER TABLE orders DROP PARTITION (dt = '2024-03-01')",
    "ALTER TABLE orders PARTITION (dt = '2024-03-02') SET LOCATION '/elsewhere'",
    "ALTER TABLE customers ADD COLUMN name STRING",
    "ALTER TABLE customers SET TBLPROPERTIES (note = 'x')",
    "TRUNCATE TABLE orders PARTITION (dt = '2024-03-05')",
    "SHOW PARTITIONS orders",
    "DESCRIBE orders",
    "MSCK REPAIR TABLE orders",
    "REFRESH TABLE orders",
    "ALTER TABLE copy RENAME TO renamed",
    "DROP TABLE renamed",
]


def run_statements(root: Path) -> None:
    settings = {
        "driver.host": "127.0.0.1",
        "driver.bindAddress": "127.0.0.1",
        "driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "ui.enabled": "false",
        "eventLog.enabled": "true",
        "eventLog.dir": str(root / "events"),
        "sql.warehouse.dir": str(root / "warehouse"),
        "sql.shuffle.partitions": "1",
    }
    builder = SparkSession.builder.master("local[1]").appName("statements").enableHiveSupport()
    for name, value in settings.items():
        builder = builder.config(f"spark.{name}", value)
    spark = builder.getOrCreate()
    for statement in STATEMENTS:
        try:
            if callable(statement):
                statement(spark)
            else:
                spark.sql(statement).collect()
        except PySparkException as error:
            print(f"{statement}: {str(error).splitlines()[0]}")
    spark.stop()


def trimmed(line: str, root: Path) -> str:
    event = json.loads(line)
    if not KEPT_EVENTS.search(event["Event"]) and "Application" not in event["Event"]:
        return ""
    if "details" in event:
        event["details"] = ""  # The caller's stack.
        event["description"] = event["description"].split(" at ")[0]
    if event.get("errorMessage"):
        event["errorMessage"] = event["errorMessage"].splitlines()[0]
    text = json.dumps(event, separators=(",", ":")).replace(str(root), "/lake")
    text = re.sub(r"file:/(?!lake)[^ ,]*\.\.\.", "file:/...", text)  # Spark cut this path short.
    return re.sub(r"Owner: [^\\]*", "Owner: etl", text) + "\n"


def main() -> None:
    out = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "events").mkdir()
        os.chdir(root)
        os.environ["SPARK_USER"] = "etl"
        run_statements(root)
        for part in (root / "events").rglob("events_*"):
            with pyarrow.input_stream(str(part), compression="zstd") as stream:
                lines = stream.read().decode().splitlines()
            target = out / part.relative_to(root / "events")
            target.parent.mkdir(parents=True, exist_ok=True)
            with pyarrow.output_stream(str(target), compression="zstd") as stream:
                stream.write("".join(trimmed(line, root) for line in lines).encode())


if __name__ == "__main__":
    main()
