"""Data files whose rows say which write they came from, and how many rows it had."""

import gzip
import io
import json

import pyarrow
import pyarrow.orc
import pyarrow.parquet

COLUMNS = ("version", "n", "total", "pad")
TEXT_ROW_BYTES, JSON_ROW_BYTES, PAD_LENGTH = 100, 150, 78


def contents(file_format: str, version: int, rows: int, block_rows: int = 1_000_000) -> bytes:
    """A file in one of the formats TEXTFILE, GZIP, CSV, JSON, PARQUET and ORC."""
    if file_format == "GZIP":
        return gzip.compress(contents("TEXTFILE", version, rows), 1)
    pads = [(f"{hash((version, n)) % 10**15:015}" * 5).ljust(PAD_LENGTH, "x") for n in range(rows)]
    records = [(version, n, rows, pad) for n, pad in enumerate(pads)]
    if file_format in ("TEXTFILE", "CSV"):
        line = ("," if file_format == "CSV" else "\x01").join(["{:06}", "{:06}", "{:06}", "{}\n"])
        return "".join(line.format(*record) for record in records).encode()
    objects = [dict(zip(COLUMNS, record, strict=True)) for record in records]
    if file_format == "JSON":
        return "".join(json.dumps(row).ljust(JSON_ROW_BYTES - 1) + "\n" for row in objects).encode()
    table, buffer = pyarrow.Table.from_pylist(objects), io.BytesIO()
    if file_format == "PARQUET":
        pyarrow.parquet.write_table(table, buffer, compression="none", row_group_size=block_rows)
    else:
        pyarrow.orc.write_table(table, buffer, stripe_size=block_rows * TEXT_ROW_BYTES)
    return buffer.getvalue()
