"""Times the metastore's calls by batch size and by the number of clients that call at once.

A client sends its next call when it has the last byte of a reply. It keeps its connection, as Spark
does, except in the row that reconnects for each call, as Trino and Presto do.
"""

import os
import socket
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from rig.engines.engine import Client
from rig.engines.trino import Trino
from rig.metastore import Argument, Metastore, thrift_request
from rig.recording import Row
from rig.servers import HOST
from rig.workload import Table, day

SCHEMA = Client("latency", {})
TABLE_SIZES, BATCH_SIZES, CLIENTS = (10, 100, 1000), (1, 10, 100, 300, 1000), (2, 4, 16)
WARM_UP_SECONDS, SECONDS = 3.0, 3.0


def time_calls(
    port: int, request: bytes, reply_bytes: int, reconnects: bool, seconds: float
) -> list[float]:
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    with ExitStack() as connections:
        while (start := time.perf_counter()) < deadline or len(times) < 3:
            if reconnects or not times:
                connections.close()
                connection = connections.enter_context(socket.create_connection((HOST, port)))
                replies = connections.enter_context(connection.makefile("rb"))
            connection.sendall(request)
            replies.read(reply_bytes)
            times.append(time.perf_counter() - start)
    return times[1:]  # The first call always has to connect.


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure_call(
    metastore: Metastore,
    items: int,
    clients: int,
    method: str,
    *arguments: Argument,
    reconnects: bool = False,
) -> Row:
    reply_bytes = len(metastore.call(method, arguments))
    call = (metastore.port, thrift_request(method, *arguments), reply_bytes, reconnects)
    if clients == 1:
        time_calls(*call, WARM_UP_SECONDS)
    busy_before = [processor_seconds(process.pid) for process in metastore.processes]
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        runs = [pool.submit(time_calls, *call, SECONDS) for _ in range(clients)]
    elapsed = time.perf_counter() - start
    busy = sum(processor_seconds(process.pid) for process in metastore.processes) - sum(busy_before)
    times = [1000 * seconds for run in runs for seconds in run.result()]
    percentiles, calls = (
        statistics.quantiles(times, n=100, method="inclusive"),
        len(times) + clients,
    )
    return {
        "method": method,
        "items": items,
        "clients": clients,
        "reconnects": int(reconnects),
        "calls": calls,
        "calls_per_s": round(calls / elapsed, 1),
        "min_ms": round(min(times), 2),
        **{f"p{rank}_ms": round(percentiles[rank - 1], 2) for rank in (10, 50, 90, 99)},
        "mean_ms": round(statistics.fmean(times), 2),
        "processor_ms": round(1000 * busy / calls, 2),  # The metastore's and MySQL's together.
        "load_average": round(os.getloadavg()[0], 1),
    }


def measure(trino: Trino) -> list[Row]:
    metastore, schema = trino.metastore, SCHEMA.name
    names = [f"dt={day(number)}" for number in range(max(TABLE_SIZES))]
    trino.add(SCHEMA)
    trino.create_schema(SCHEMA)
    for size in TABLE_SIZES:
        trino.create_table(SCHEMA, Table(f"t{size}", "PARQUET", size, 0))
        metastore.add_partitions(schema, f"t{size}", names[:size])
    largest = f"t{max(TABLE_SIZES)}"

    def partitions(size: int, clients: int) -> Row:
        arguments = (schema, largest, names[:size])
        return measure_call(metastore, size, clients, "get_partitions_by_names", *arguments)

    rows = [
        measure_call(metastore, 1, 1, "get_database", schema),
        measure_call(metastore, 1, 1, "get_table", schema, largest),
        measure_call(metastore, 1, 1, "get_table", schema, largest, reconnects=True),
    ]
    for size in TABLE_SIZES:
        rows.append(measure_call(metastore, size, 1, "get_partition_names", schema, f"t{size}", -1))
    rows += [partitions(size, 1) for size in BATCH_SIZES]
    rows += [measure_call(metastore, 1, n, "get_table", schema, largest) for n in CLIENTS]
    return rows + [partitions(100, clients) for clients in CLIENTS]
