"""Presto 0.284, with Hive catalogs. It comes with no event listener, so it leaves no log."""

from rig.engines.coordinator import (
    LISTINGS,
    METASTORE_TTL,
    REFRESH,
    SMALL,
    UNCOMPRESSED,
    Coordinator,
)
from rig.engines.engine import Client
from rig.servers import Servers, write_properties

# Presto's listing cache has a size of 0 files unless it is given one.
SIZED_LISTINGS = UNCOMPRESSED | LISTINGS | {"hive.file-status-cache-size": "100000"}
# It does not start with a TTL and no refresh interval. An interval as long as the TTL means none.
NO_REFRESH = {"hive.metastore-refresh-interval": METASTORE_TTL["hive.metastore-cache-ttl"]}


class Presto(Coordinator):
    name = "presto"
    workloads = ("plain", "predicates", "mixed")
    configurations = {
        "hive": {
            "nocache": UNCOMPRESSED,
            "metastore": UNCOMPRESSED | METASTORE_TTL | NO_REFRESH,
            "listings": SIZED_LISTINGS,
            "ttl": SIZED_LISTINGS | METASTORE_TTL | NO_REFRESH,
            "refresh": SIZED_LISTINGS | METASTORE_TTL | REFRESH,
            "small": SIZED_LISTINGS | METASTORE_TTL | NO_REFRESH | SMALL,
        }
    }

    def __init__(self, servers: Servers, clients: list[Client]) -> None:
        home = servers.installed("presto") / "opt/presto-server"
        super().__init__(servers)
        for client in [Client("outside_hive", UNCOMPRESSED), *clients]:
            fixed = {
                "connector.name": "hive-hadoop2",
                "hive.metastore-timeout": "60s",
                "hive.allow-add-column": "true",
                "hive.allow-drop-table": "true",
            }
            write_properties(
                self.etc / f"catalog/{client.name}.properties",
                fixed | self.connection() | client.settings,
            )
        config = {"discovery-server.enabled": "true"}
        self.start(home, ["hive-hadoop2"], config, ["com.facebook.presto.server.PrestoServer"])
