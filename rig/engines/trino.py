"""Trino 434, with Hive, Iceberg and Delta Lake catalogs and its HTTP event listener."""

import json
from typing import Any

from rig.engines.coordinator import (
    LISTINGS,
    METASTORE_TTL,
    REFRESH,
    SMALL,
    UNCOMPRESSED,
    Coordinator,
)
from rig.engines.engine import Client, Result, Settings
from rig.servers import REGION, RigError, Servers, write_properties
from rig.workload import Step

CONNECTORS = {"hive": "hive", "iceberg": "iceberg", "delta": "delta_lake"}
# What lets a catalog make the workloads' writes. None of these concerns a cache.
PERMISSIONS = {
    "hive": {"hive.security": "allow-all", "hive.allow-register-partition-procedure": "true"},
    "iceberg": {"iceberg.expire_snapshots.min-retention": "0s"},
    "delta": {"delta.enable-non-concurrent-writes": "true", "delta.vacuum.min-retention": "0s"},
}
IDENTIFIER = '"'  # The mark that quotes a name in SQL.
DELTA_TTLS = {"delta.metadata.cache-ttl": "42s", "delta.metadata.live-files.cache-ttl": "82s"}


def quoted(text: str, mark: str = "'") -> str:
    return mark + text.replace(mark, 2 * mark) + mark


class Trino(Coordinator):
    name = "trino"
    workloads = ("plain", "predicates", "mixed", "warehouse", "iceberg", "delta")
    configurations = {
        "hive": {
            "nocache": UNCOMPRESSED,
            "ttl": METASTORE_TTL | LISTINGS | UNCOMPRESSED,
            "refresh": METASTORE_TTL | REFRESH | LISTINGS | UNCOMPRESSED,
            "small": METASTORE_TTL | SMALL | LISTINGS | UNCOMPRESSED,
        },
        # This release keeps nothing of an Iceberg table from one query to the next.
        "iceberg": {"default": {}, "nostatistics": {"iceberg.table-statistics-enabled": "false"}},
        "delta": {
            "default": {},
            "ttl": DELTA_TTLS | METASTORE_TTL,
            "nocache": dict.fromkeys(DELTA_TTLS, "0s"),
        },
    }

    def __init__(
        self, servers: Servers, clients: list[Client], times_metastore: bool = False
    ) -> None:
        super().__init__(servers, times_metastore)
        write_properties(
            self.etc / "event-listener.properties",
            {
                "event-listener.name": "http",
                "http-event-listener.log-completed": "true",
                "http-event-listener.connect-ingest-uri": f"{self.receiver.url}/trino",
            },
        )
        self.start(
            servers.installed("trino") / "opt/trino-server",
            ["hive", "iceberg", "delta-lake", "http-event-listener"],
            {"catalog.management": "dynamic"},
            ["io.trino.server.TrinoServer"],
        )
        self.catalogs: set[str] = set()
        for client in clients:
            self.add(client)

    def add(self, client: Client) -> None:
        """Creates the client's catalog with cold caches, and the outside one for its format."""
        outside = Client(self.catalog(client, outside=True), {}, client.table_format)
        for each in (outside, client):
            if each.name not in self.catalogs:
                self.create_catalog(each)
                self.catalogs.add(each.name)

    def create_catalog(self, client: Client) -> None:
        properties: Settings = self.connection() | {
            "hive.s3.region": REGION,
            "hive.metastore.username": client.name,
            "hive.metastore.thrift.client.read-timeout": "60s",
        }
        if "fs.native-s3.enabled" in client.settings:
            properties = {k: v for k, v in properties.items() if not k.startswith("hive.s3.")}
        properties |= PERMISSIONS[client.table_format] | client.settings
        pairs = ", ".join(
            f"{quoted(key, IDENTIFIER)} = {quoted(value)}" for key, value in properties.items()
        )
        connector = CONNECTORS[client.table_format]
        result = self.execute(f"CREATE CATALOG {client.name} USING {connector} WITH ({pairs})")
        if result.error:
            reason = result.error.partition("\n  at ")[0]  # A stack trace may follow.
            raise RigError(f"Trino refused {client.name}. {reason}")

    def write(self, client: Client, step: Step, version: int) -> Result:
        table = step.table.name
        if step.op == "replace_files":
            sql = f"UPDATE {table} SET version = {version} WHERE dt = '{step.days[0]}'"
        elif step.op == "compact":
            sql = f"ALTER TABLE {table} EXECUTE optimize"
        elif step.op == "expire_snapshots" and client.table_format == "delta":
            sql = f"CALL system.vacuum('{client.name}', '{table}', '0s')"
        elif step.op == "expire_snapshots":
            sql = f"ALTER TABLE {table} EXECUTE expire_snapshots(retention_threshold => '0s')"
        else:
            return super().write(client, step, version)
        return self.must(client, sql, outside=not step.own)

    def log(self, client: Client, results: list[Result], is_whole: bool) -> list[dict[str, Any]]:
        query_ids = {result.query_id for result in results}
        lines = [line for line in self.receiver.lines["trino"] if client.name.encode() in line]
        events = [e for e in map(json.loads, lines) if e["metadata"]["queryId"] in query_ids]
        if not is_whole:  # Plans and statistics are 95% of an event.
            for event in events:
                del event["statistics"]
                for key in ("plan", "jsonPlan", "payload"):
                    event["metadata"].pop(key, None)
                (event.get("failureInfo") or {}).pop("failuresJson", None)
        return sorted(events, key=lambda event: event["metadata"]["queryId"])
