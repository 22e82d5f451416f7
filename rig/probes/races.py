"""Overwrites one file under a cached listing, and records what Trino then returns.

Each case is read through both of Trino's S3 clients: the Hadoop one, and the native one.
"""

from rig.engines.engine import Client, Result
from rig.engines.trino import Trino
from rig.files import COLUMNS, PAD_LENGTH, contents
from rig.recording import Row
from rig.servers import KEY, REGION, SECRET, RigError

SCHEMA = Client("races", {})
FORMATS = ("TEXTFILE", "CSV", "JSON", "GZIP", "PARQUET", "ORC")
# Rows when listed, and afterwards; 0 deletes the file. The large cases are above the sizes up to
# which Trino reads a Parquet (3 MB) or ORC (8 MB) file in one request.
CASES = [(40, after) for after in (41, 60, 100, 40, 39, 20, 0)]
CASES += [(120_000, after) for after in (160_000, 300_000, 60_000)]
SEVERAL_SPLITS = [(800_000, 1_000_000), (800_000, 200_000)]  # For TEXTFILE alone.
BLOCK_ROWS = 20_000


def create_readers(trino: Trino) -> dict[str, Client]:
    listings = {"hive.file-status-cache-tables": "*", "hive.file-status-cache-expire-time": "1h"}
    native = {
        "fs.native-s3.enabled": "true",
        "fs.hadoop.enabled": "false",
        "s3.endpoint": trino.store.url,
        "s3.region": REGION,
        "s3.path-style-access": "true",
        "s3.aws-access-key": KEY,
        "s3.aws-secret-key": SECRET,
    }
    readers = {"hadoop": Client("hadoop", listings), "native": Client("native", listings | native)}
    for reader in readers.values():
        trino.add(reader)
    return readers


def race(
    trino: Trino, readers: dict[str, Client], file_format: str, before: int, after: int
) -> list[Row]:
    table, case = f"t_{file_format.lower()}", f"{before}_{after}"
    key = f"{SCHEMA.name}.db/{table}/c={case}/data{'.gz' if file_format == 'GZIP' else ''}"

    def read(reader: Client) -> Result:
        is_whole = f"CAST(version AS bigint) = 2 AND length(pad) = {PAD_LENGTH}"
        totals = f"count(*), count_if({is_whole}), sum(CAST(n AS bigint))"
        return trino.query(reader, f"SELECT {totals} FROM {SCHEMA.name}.{table} WHERE c = '{case}'")

    old = contents(file_format, 1, before, BLOCK_ROWS)
    trino.store.put(key, old)
    trino.metastore.add_partitions(SCHEMA.name, table, [f"c={case}"])
    for first in map(read, readers.values()):
        if first.error or first.rows[0][0] != before:
            raise RigError(f"Trino misread {key} before it was overwritten: {first}")
    new = contents(file_format, 2, after, BLOCK_ROWS) if after else b""
    if after:
        trino.store.put(key, new)
    else:
        trino.store.delete(key)
    rows: list[Row] = []
    for name, reader in readers.items():
        result = read(reader)
        returned, whole = (0, 0) if result.error else result.rows[0][:2]
        rows.append(
            {
                "format": file_format,
                "client": name,
                "listed_bytes": len(old),
                "current_bytes": len(new) if after else "deleted",
                "listed_rows": before,
                "current_rows": after,
                "outcome": "failed" if result.error else "correct" if whole == after else "short",
                "rows": returned,
                "whole_rows": whole,
                "error": result.error[:240],
            }
        )
    return rows


def measure(trino: Trino) -> list[Row]:
    readers = create_readers(trino)
    trino.create_schema(SCHEMA)
    rows = []
    for file_format in FORMATS:
        number = "varchar" if file_format == "CSV" else "bigint"  # Trino's CSV tables hold text.
        columns = ", ".join(f"{name} {'varchar' if name == 'pad' else number}" for name in COLUMNS)
        stored = "TEXTFILE" if file_format == "GZIP" else file_format
        trino.must(
            SCHEMA,
            f"CREATE TABLE t_{file_format.lower()} ({columns}, c varchar) "
            f"WITH (format = '{stored}', partitioned_by = ARRAY['c'])",
            outside=True,
        )
        for before, after in CASES + (SEVERAL_SPLITS if file_format == "TEXTFILE" else []):
            rows += race(trino, readers, file_format, before, after)
    return rows
