"""What Trino and Presto share: their configuration, their HTTP protocol and most of their SQL."""

import json
import time
import urllib.request
from pathlib import Path
from typing import Any

from rig.engines.engine import Client, Engine, Result, Settings
from rig.metastore import Metastore
from rig.receiver import Receiver
from rig.servers import (
    HOST,
    JVM_OPTIONS,
    KEY,
    QUICK_START,
    SECRET,
    Servers,
    free_port,
    write_properties,
)
from rig.stores import ENGINE_AGENT, Minio
from rig.workload import INSERTS, Step, Table

HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))
LISTINGS = {"hive.file-status-cache-tables": "*", "hive.file-status-cache-expire-time": "42s"}
METASTORE_TTL = {"hive.metastore-cache-ttl": "122s"}
REFRESH = {"hive.metastore-refresh-interval": "22s"}
SMALL = {"hive.metastore-cache-maximum-size": "12"}
UNCOMPRESSED = {"hive.compression-codec": "NONE"}


class Coordinator(Engine):
    """One node, on MinIO. Each client is a catalog."""

    store: Minio

    def __init__(self, servers: Servers, times_metastore: bool = False) -> None:
        self.servers = servers
        self.receiver = Receiver(servers)
        self.store = Minio(servers, self.receiver)
        self.metastore = Metastore(servers, self.store, times_metastore)
        self.etc = servers.folder(f"{self.name}/etc")
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"

    def start(self, home: Path, plugins: list[str], config: Settings, main: list[str]) -> None:
        # Starting is much quicker with only the plugins in use.
        plugin_folder = self.servers.folder(f"{self.name}/plugin")
        for plugin in plugins:
            (plugin_folder / plugin).symlink_to(home / "plugin" / plugin)
        node = {
            "coordinator": "true",
            "node.environment": "rig",
            "node.id": "rig",
            "node.bind-ip": HOST,
            "node.internal-address": HOST,
            "http-server.http.port": str(self.port),
            "http-server.log.enabled": "false",
            "discovery.uri": self.url,
            "plugin.dir": str(plugin_folder),
            "task.concurrency": "1",
            "query.max-history": "20",
            "query.min-expire-age": "30s",
        }
        write_properties(self.etc / "config.properties", node | config)
        command = [
            str(self.servers.installed(self.name) / "bin/java"),
            "-Xmx3g",
            QUICK_START,
            *JVM_OPTIONS,
            "-Djdk.attach.allowAttachSelf=true",
            "-Dconfig=etc/config.properties",
            *("-cp", str(home / "lib/*")),
            *main,
        ]
        self.servers.start(self.name, command, self.is_ready)

    def is_ready(self) -> bool:
        try:
            return not self.fetch(f"{self.url}/v1/info")["starting"]
        except OSError:
            return False

    def connection(self) -> Settings:
        """The settings that every catalog needs."""
        return {
            "hive.metastore.uri": self.metastore.uri,
            "hive.s3.endpoint": self.store.url,
            "hive.s3.path-style-access": "true",
            "hive.s3.ssl.enabled": "false",
            "hive.s3.aws-access-key": KEY,
            "hive.s3.aws-secret-key": SECRET,
            "hive.s3.user-agent-prefix": ENGINE_AGENT,
        }

    def fetch(self, url: str, body: bytes | None = None, **headers: str) -> Any:
        product = self.name.capitalize()
        named = {f"X-{product}-{key}": value for key, value in ({"User": "rig"} | headers).items()}
        with HTTP.open(urllib.request.Request(url, body, named), timeout=120) as reply:
            return json.load(reply)

    def execute(self, sql: str, **headers: str) -> Result:
        result = Result(time.time())
        page = self.fetch(f"{self.url}/v1/statement", sql.encode(), **headers)
        while True:
            result.query_id = page["id"]
            if "columns" in page:
                result.columns = [column["name"] for column in page["columns"]]
            result.rows += page.get("data", [])
            if "error" in page:
                result.error = f"{page['error']['errorName']}: {page['error'].get('message')}"
            if "nextUri" not in page:
                result.end = time.time()
                return result
            page = self.fetch(page["nextUri"])

    @staticmethod
    def catalog(client: Client, outside: bool) -> str:
        return f"outside_{client.table_format}" if outside else client.name

    def query(self, client: Client, sql: str, outside: bool = False) -> Result:
        return self.execute(sql, Catalog=self.catalog(client, outside), Schema=client.name)

    def create_schema(self, client: Client) -> None:
        location = f"{self.store.root}/{client.name}.db"
        self.must(client, f"CREATE SCHEMA {client.name} WITH (location = '{location}')", True)

    def create_table(self, client: Client, table: Table) -> None:
        columns = "version bigint, n bigint, total bigint, pad varchar"
        options = [] if client.table_format == "delta" else [f"format = '{table.file_format}'"]
        if table.partitions:
            columns += ", dt varchar"
            option = "partitioning" if client.table_format == "iceberg" else "partitioned_by"
            options.append(f"{option} = ARRAY['dt']")
        clause = f" WITH ({', '.join(options)})" if options else ""
        self.must(client, f"CREATE TABLE {table.name} ({columns}){clause}", True)

    def insert_sql(self, table: Table, days: list[str], version: int, rows: int) -> str:
        dt = ", dt" if days else ""
        values = ", ".join(f"'{day}'" for day in days)
        return (
            f"INSERT INTO {table.name} (version, n, total, pad{dt}) "
            f"SELECT {version}, n, {rows}, rpad('x', 88, 'x'){dt} "
            f"FROM UNNEST(sequence(0, {rows - 1})) AS u(n)"
        ) + (f" CROSS JOIN (VALUES {values}) AS d(dt)" if days else "")

    def write(self, client: Client, step: Step, version: int) -> Result:
        if step.op in INSERTS:
            sql = self.insert_sql(step.table, step.days, version, step.rows)
        elif step.op == "drop_partition":
            sql = f"DELETE FROM {step.table.name} WHERE dt = '{step.days[0]}'"
        else:
            assert step.op == "alter_schema"
            sql = f"ALTER TABLE {step.table.name} ADD COLUMN c{version} bigint"
        return self.must(client, sql, outside=not step.own)
