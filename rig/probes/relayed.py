"""A Trino catalog whose requests pass through relays, which show what the audit log leaves out."""

import re

from rig.engines.engine import Client, Settings
from rig.engines.trino import Trino
from rig.probes.relay import Relay

ALL_CACHES = {
    "hive.metastore-cache-ttl": "1h",
    "hive.file-status-cache-tables": "*",
    "hive.file-status-cache-expire-time": "1h",
}


def describe(request: bytearray) -> str:
    """A Thrift call's method, with the number and range of the partitions that it names."""
    method = request[8 : 8 + int.from_bytes(request[4:8])].decode()
    days = sorted(day.decode() for day in re.findall(rb"dt=(\d{4}-\d\d-\d\d)", request))
    return f"{method}({len(days)}:{days[0]}..{days[-1]})" if days else method


class RelayedCatalog:
    def __init__(
        self, trino: Trino, name: str, settings: Settings, table_format: str = "hive"
    ) -> None:
        self.metastore = Relay(trino.servers, trino.metastore.port)
        self.store = Relay(trino.servers, trino.store.port)
        addresses = {
            "hive.metastore.uri": f"thrift://{self.metastore.address}",
            "hive.s3.endpoint": f"http://{self.store.address}",
        }
        self.client = Client(name, settings | addresses, table_format)
        trino.add(self.client)
        trino.create_schema(self.client)

    def take_calls(self) -> list[str]:
        """The metastore calls since the last time, less the greeting on each connection."""
        return [call for call in map(describe, self.metastore.take()) if call != "set_ugi"]

    def take_requests(self) -> list[str]:
        """The request line of each storage request since the last time."""
        return [request.partition(b"\r")[0].decode("latin1") for request in self.store.take()]


def count_listings(requests: list[str]) -> int:
    return sum("list-type=2" in request for request in requests)
