"""Spark 4.1.2 in local mode, with file-source tables in a local folder."""

import itertools
import json
import re
import sys
import time
from typing import Any

from rig.engines.coordinator import HTTP
from rig.engines.engine import Client, Engine, Result
from rig.metastore import Metastore
from rig.servers import (
    HOST,
    JVM_OPTIONS,
    QUICK_START,
    SOURCES,
    Servers,
    free_port,
    listens,
    write_properties,
)
from rig.stores import LocalFolder
from rig.workload import INSERTS, Step, Table

SOURCE_OF_FORMAT = {"TEXTFILE": r"csv OPTIONS (sep '\u0001')", "PARQUET": "parquet"}
ERROR_CLASS = re.compile(r"\[([A-Z_.]{8,})\] ?(.*)")
KEPT_EVENTS = ("SQLExecutionStart", "SQLExecutionEnd", "DriverAccumUpdates")


class Spark(Engine):
    """Each client is one long-lived session.

    The cache settings hold for a whole JVM, so there is one driver for each configuration.
    """

    name = "spark"
    settings_file, settings_separator = "spark-defaults.conf", " "
    workloads = ("plain", "predicates", "mixed", "full")
    configurations = {
        "hive": {
            "default": {},
            "ttl": {"spark.sql.metadataCacheTTLSeconds": "42"},
            "small": {
                "spark.sql.metadataCacheTTLSeconds": "122",
                "spark.sql.filesourceTableRelationCacheSize": "2",
            },
        }
    }
    store: LocalFolder

    def __init__(self, servers: Servers, clients: list[Client]) -> None:
        self.servers = servers
        self.store = LocalFolder(servers)
        self.metastore = Metastore(servers, self.store)
        self.classes = servers.folder("classes")
        servers.compile("CountingFileSystem.java", self.classes)
        self.numbers = itertools.count()
        self.ports: dict[str, int] = {}
        for client in clients:
            twins = [c for c in clients if c.settings == client.settings and c.name in self.ports]
            self.ports[client.name] = self.ports[twins[0].name] if twins else self.start(client)

    def start(self, client: Client) -> int:
        port = free_port()
        conf = self.servers.folder(f"spark-{port}/conf")
        jvm_options = [QUICK_START, *JVM_OPTIONS, f"-Drig.requests={self.store.log}"]
        fixed = {
            "spark.master": "local[2]",
            "spark.driver.host": HOST,
            "spark.driver.bindAddress": HOST,
            "spark.driver.extraClassPath": str(self.classes),
            "spark.driver.extraJavaOptions": " ".join(jvm_options),
            "spark.ui.enabled": "false",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.compress": "false",
            "spark.eventLog.dir": str(self.servers.folder(f"spark-{port}/events")),
            "spark.hadoop.fs.file.impl": "rig.CountingFileSystem",
            "spark.hadoop.hive.metastore.uris": self.metastore.uri,
            "spark.sql.catalogImplementation": "hive",
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.parquet.compression.codec": "none",
            # Compiling each query would cost more than running it.
            "spark.sql.codegen.wholeStage": "false",
        }
        write_properties(conf / "spark-defaults.conf", fixed | client.settings, " ")
        self.servers.start(
            f"spark-{port}",
            [sys.executable, "-P", SOURCES / "engines/spark_driver.py", str(port)],
            lambda: listens(port),
            JAVA_HOME=str(self.servers.java().resolve().parent.parent),
            SPARK_HOME=str(self.servers.spark_home()),
            SPARK_CONF_DIR=str(conf),
            SPARK_LOCAL_IP=HOST,
            SPARK_USER="rig",
        )
        return port

    def query(self, client: Client, sql: str, outside: bool = False) -> Result:
        url = f"http://{HOST}:{self.ports[client.name]}/{client.name}{'-outside' * outside}"
        result = Result(time.time(), query_id=f"statement-{next(self.numbers)}")
        request = json.dumps({"sql": sql, "query_id": result.query_id}).encode()
        with HTTP.open(url, request, timeout=300) as response:
            reply = json.load(response)
        result.end = time.time()
        result.columns, result.rows = reply.get("columns", []), reply.get("rows", [])
        if "error" in reply:
            message = self.without_local_folders(reply["error"])
            found = ERROR_CLASS.search(message)
            result.error = f"{found[1]}: {found[2]}" if found else " ".join(message.split())
        return result

    def without_local_folders(self, text: str) -> str:
        for folder in (self.servers.run, self.servers.work, SOURCES.parent):
            text = text.replace(str(folder), "")
        return text

    def create_schema(self, client: Client) -> None:
        location = f"{self.store.root}/{client.name}.db"
        self.must(client, f"CREATE SCHEMA {client.name} LOCATION '{location}'", True)
        for outside in (True, False):
            self.must(client, f"USE {client.name}", outside)

    def create_table(self, client: Client, table: Table) -> None:
        sql = (
            f"CREATE TABLE {table.name} (version bigint, n bigint, total bigint, pad string) "
            f"USING {SOURCE_OF_FORMAT[table.file_format]}"
        )
        self.must(client, sql + (" PARTITIONED BY (dt string)" if table.partitions else ""), True)

    def insert_sql(self, table: Table, days: list[str], version: int, rows: int) -> str:
        partition = "".join(f"PARTITION (dt = '{day}') " for day in days)
        return (
            f"INSERT INTO {table.name} {partition}(version, n, total, pad) "
            f"SELECT {version}, id, {rows}, rpad('x', 88, 'x') FROM range(0, {rows}, 1, 1)"
        )

    def write(self, client: Client, step: Step, version: int) -> Result:
        table = step.table.name
        if step.op in (*INSERTS, "replace_files"):
            sql = self.insert_sql(step.table, step.days, version, step.rows)
            sql = sql if step.op in INSERTS else sql.replace("INSERT INTO", "INSERT OVERWRITE")
        elif step.op == "drop_partition":
            sql = f"ALTER TABLE {table} DROP PARTITION (dt = '{step.days[0]}')"
        elif step.op == "alter_schema":
            sql = f"ALTER TABLE {table} ADD COLUMN c{version} bigint"
        else:
            assert step.op == "refresh_table"
            sql = f"REFRESH TABLE {table}"
        return self.must(client, sql, outside=not step.own)

    def log(self, client: Client, results: list[Result], is_whole: bool) -> list[dict[str, Any]]:
        """The SQL events of these statements, or else all that their driver logged."""
        folder = self.servers.run / f"spark-{self.ports[client.name]}/events"
        text = "".join(path.read_text() for path in sorted(folder.rglob("events_*")))
        # Spark flushes the log after each SQL event, so only a later one can be incomplete.
        events = map(json.loads, self.without_local_folders(text).split("\n")[:-1])
        if is_whole:  # The environment is left out, because it describes the machine.
            return [event for event in events if event["Event"] != "SparkListenerEnvironmentUpdate"]
        query_ids, executions, kept = {result.query_id for result in results}, set(), []
        for event in events:
            if event.get("description") in query_ids:
                executions.add(event["executionId"])
                event["details"] = ""  # The caller's stack.
            if event.get("errorMessage"):
                event["errorMessage"] = event["errorMessage"].splitlines()[0]
            is_ours = event["Event"].endswith(KEPT_EVENTS) and event["executionId"] in executions
            if is_ours or event["Event"] == "SparkListenerLogStart":
                kept.append(event)
        return kept
