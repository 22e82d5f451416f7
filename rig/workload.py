"""Draws a workload's steps from a seed. The same name and seed give every engine the same steps."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta


@dataclass(frozen=True)
class Table:
    name: str
    file_format: str
    partitions: int  # At the start. 0 means that the table is not partitioned.
    weight: int  # Its share of the steps.
    rows: int = 40  # In each of its first files.
    writes: tuple[str, ...] | None = None  # If given, the only kinds of write that it gets.


@dataclass(frozen=True)
class Workload:
    tables: tuple[Table, ...]
    writes: dict[str, int]  # Each kind of write, and its weight.
    write_share: float = 0.2
    has_predicates: bool = True
    has_joins: bool = True
    own_writes: tuple[str, ...] = ()  # The engine under test makes half of these itself.
    table_format: str = "hive"
    slot_seconds: float = 4.0  # The time from the start of one step to that of the next.


@dataclass
class Step:
    op: str
    table: Table
    days: list[str] = field(default_factory=list)  # The values of `dt` that it reads or writes.
    predicate: str = ""
    join: bool = False
    own: bool = False
    rows: int = 0


DIMENSION = Table("dim", "TEXTFILE", 0, 0, rows=400)
HIVE_TABLES = (
    Table("t0", "TEXTFILE", 8, 8),
    Table("t1", "PARQUET", 6, 4),
    Table("t2", "TEXTFILE", 36, 3),
    Table("t3", "TEXTFILE", 4, 1),
    DIMENSION,
)
HIVE_WRITES = {
    "add_partition": 5,
    "append_file": 3,
    "overwrite_in_place": 4,
    "replace_files": 2,
    "drop_partition": 1,
    "alter_schema": 1,
}
INSERTS = ("add_partition", "append_file")
# As in a real warehouse, each table is written in one way or not at all, and a few get most reads.
WAREHOUSE_WRITES = (
    (),
    ("add_partition",),
    ("append_file",),
    (),
    ("replace_files",),
    ("add_partition",),
    ("overwrite_in_place",),
)
WAREHOUSE_TABLES = (
    *(
        Table(f"t{rank}", "TEXTFILE", 12, 100 // (rank + 2), writes=writes)
        for rank, writes in enumerate(3 * WAREHOUSE_WRITES)
    ),
    DIMENSION,
)
SNAPSHOT_TABLES = (
    Table("t0", "PARQUET", 8, 8),
    Table("t1", "PARQUET", 6, 3),
    Table("t2", "PARQUET", 20, 1),
    Table("dim", "PARQUET", 0, 0, rows=400),
)
COMMITS = {"add_partition": 5, "append_file": 6, "drop_partition": 2, "compact": 2}
ICEBERG_WRITES = COMMITS | {"expire_snapshots": 1}
# Trino can replace an Iceberg table's rows only by adding delete files, so that is left out.
DELTA_WRITES = ICEBERG_WRITES | {"replace_files": 2}
WORKLOADS = {
    "plain": Workload(HIVE_TABLES, HIVE_WRITES, has_predicates=False, has_joins=False),
    "predicates": Workload(HIVE_TABLES, HIVE_WRITES, has_joins=False),
    "mixed": Workload(HIVE_TABLES, HIVE_WRITES, own_writes=INSERTS),
    "warehouse": Workload(WAREHOUSE_TABLES, HIVE_WRITES, write_share=0.08, slot_seconds=2.0),
    "full": Workload(
        HIVE_TABLES,
        HIVE_WRITES | {"drop_partition": 2, "alter_schema": 2, "refresh_table": 6},
        write_share=0.3,
        own_writes=(*INSERTS, "replace_files", "drop_partition", "alter_schema"),
    ),
    "iceberg": Workload(
        SNAPSHOT_TABLES, ICEBERG_WRITES, 0.3, own_writes=(*ICEBERG_WRITES,), table_format="iceberg"
    ),
    "delta": Workload(
        SNAPSHOT_TABLES, DELTA_WRITES, 0.3, own_writes=(*DELTA_WRITES,), table_format="delta"
    ),
}
WHOLE_TABLE_WRITES = ("alter_schema", "refresh_table", "compact", "expire_snapshots")


def day(number: int) -> str:
    return str(date(2024, 1, 1) + timedelta(number))


def draw_read(workload: Workload, table: Table, days: list[int], draw: random.Random) -> Step:
    kind = draw.random()
    if not workload.has_predicates or kind < 0.15:
        predicate, chosen = "", days
    elif kind < 0.6:  # A dashboard of the latest days.
        chosen = days[-draw.choice([1, 3, 3, 7]) :]
        predicate = f"dt >= '{day(chosen[0])}'"
    else:  # One day, most often a recent one.
        chosen = [days[-1 - min(int(draw.expovariate(0.5)), len(days) - 1)]]
        predicate = f"dt = '{day(chosen[0])}'"
    join = draw.random() < 0.2 and workload.has_joins
    return Step("read", table, [day(number) for number in chosen], predicate, join)


def draw_write(workload: Workload, table: Table, days: list[int], draw: random.Random) -> Step:
    """Updates `days`. A drop takes the oldest partition, and other writes go to the newest."""
    kinds = table.writes or tuple(workload.writes)
    op = draw.choices(kinds, [workload.writes[kind] for kind in kinds])[0]
    rows = draw.choice([20, 30, 50, 60, 100])
    if op == "drop_partition" and len(days) < 3:
        op = "add_partition"
    own = (draw.random() < 0.5 and op in workload.own_writes) or op == "refresh_table"
    if op == "add_partition":
        days.append(days[-1] + 1)
    written = day(days.pop(0) if op == "drop_partition" else days[-1])
    return Step(op, table, [] if op in WHOLE_TABLE_WRITES else [written], own=own, rows=rows)


def draw_steps(workload: Workload, seed: int, count: int) -> Iterator[Step]:
    draw = random.Random(seed)
    days = {table: list(range(table.partitions)) for table in workload.tables}
    for number in range(count):
        table = draw.choices(workload.tables, [table.weight for table in workload.tables])[0]
        is_write = number > 0 and draw.random() < workload.write_share and table.writes != ()
        yield (draw_write if is_write else draw_read)(workload, table, days[table], draw)
