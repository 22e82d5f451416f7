"""Sends equal queries at once to a cold Trino, to see which loads they share.

Every request is held back for a second, so that the queries' misses overlap.
"""

from concurrent.futures import ThreadPoolExecutor

from rig.calls import tally
from rig.engines.trino import Trino
from rig.lakes import HiveLake
from rig.probes.relayed import ALL_CACHES, RelayedCatalog, count_listings
from rig.recording import Row
from rig.workload import Table

BURSTS = (1, 8, 8)


def measure(trino: Trino) -> list[Row]:
    rows: list[Row] = []
    for name, settings in {"burst_cached": ALL_CACHES, "burst_default": {}}.items():
        catalog = RelayedCatalog(trino, name, settings)
        for number, queries in enumerate(BURSTS):
            table, dimension = (
                Table(f"t{number}", "TEXTFILE", 3, 0),
                Table(f"d{number}", "ORC", 0, 0),
            )
            lake = HiveLake(trino, catalog.client)
            for each in (table, dimension):
                lake.create(each)
                trino.must(catalog.client, f"ANALYZE {each.name}", outside=True)
            catalog.metastore.delay_seconds = catalog.store.delay_seconds = 1.0
            sql = f"SELECT count(*) FROM {table.name} JOIN {dimension.name} USING (n)"
            with ThreadPoolExecutor(queries) as pool:
                list(pool.map(trino.must, [catalog.client] * queries, [sql] * queries))
            methods = [call.partition("(")[0] for call in catalog.take_calls()]
            rows.append(
                {
                    "catalog": name,
                    "queries": queries,
                    "metastore_methods": tally(methods),
                    "listings": count_listings(catalog.take_requests()),
                }
            )
    return rows
