"""Makes a workload's writes, and knows the rows that a correct query would return."""

import itertools
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from rig.engines.engine import Client, Engine, Result
from rig.files import COLUMNS, contents
from rig.workload import INSERTS, Step, Table, day


@dataclass(frozen=True)
class File:
    key: str
    version: int  # The value of the column `version`, which tells which write a row came from.
    rows: int
    size: int
    written_at: float = field(default_factory=time.time)


class Lake(ABC):
    """One client's tables."""

    def __init__(self, engine: Engine, client: Client) -> None:
        self.engine, self.client = engine, client
        self.versions = itertools.count(1)
        self.files: defaultdict[tuple[Table, str], list[File]] = defaultdict(list)
        self.added_columns: Counter[Table] = Counter()

    def create(self, table: Table) -> None:
        """Creates a table with one file in each partition. An unpartitioned table's day is ""."""
        self.engine.create_table(self.client, table)
        self.fill(table, [day(number) for number in range(table.partitions)])

    def columns(self, table: Table) -> int:
        return len(COLUMNS) + bool(table.partitions) + self.added_columns[table]

    def files_of(self, step: Step) -> list[File]:
        return [file for each in step.days for file in self.files[step.table, each]]

    @abstractmethod
    def fill(self, table: Table, days: list[str]) -> None: ...

    @abstractmethod
    def write(self, step: Step) -> Result: ...


class HiveLake(Lake):
    """Outside writes go straight to the store and the metastore, as an ingestion job's would."""

    def folder(self, table: Table, dt: str) -> str:
        return f"{self.client.name}.db/{table.name}/" + (f"dt={dt}/" if dt else "")

    def put(self, table: Table, dt: str, rows: int, key: str = "") -> File:
        version = next(self.versions)
        key = key or f"{self.folder(table, dt)}part-{version}"
        body = contents(table.file_format, version, rows)
        self.engine.store.put(key, body)
        return File(key, version, rows, len(body))

    def fill(self, table: Table, days: list[str]) -> None:
        for dt in days or [""]:
            self.files[table, dt].append(self.put(table, dt, table.rows))
        names = [f"dt={dt}" for dt in days]
        self.engine.metastore.add_partitions(self.client.name, table.name, names)

    def write(self, step: Step) -> Result:
        self.added_columns[step.table] += step.op == "alter_schema"
        if step.own or step.op == "alter_schema":
            return self.write_in_sql(step)
        start = time.time()
        self.write_directly(step)
        return Result(start, time.time())

    def write_in_sql(self, step: Step) -> Result:
        version = next(self.versions)
        result = self.engine.write(self.client, step, version)
        for dt in step.days:
            sizes = self.engine.store.sizes(self.folder(step.table, dt))
            files = [file for file in self.files[step.table, dt] if sizes.pop(file.key, None)]
            files += [File(key, version, step.rows, size) for key, size in sizes.items() if size]
            self.files[step.table, dt] = files
        return result

    def write_directly(self, step: Step) -> None:
        table, dt, metastore = step.table, step.days[0], self.engine.metastore
        files = self.files[table, dt]
        if step.op in ("replace_files", "drop_partition"):
            while files:
                self.engine.store.delete(files.pop().key)
        if step.op == "drop_partition":
            arguments = (self.client.name, table.name, f"dt={dt}", True)
            metastore.call("drop_partition_by_name", arguments)
        elif step.op == "overwrite_in_place":
            files[:] = [self.put(table, dt, step.rows, file.key) for file in files]
        else:
            files.append(self.put(table, dt, step.rows))
        if step.op == "add_partition":
            metastore.add_partitions(self.client.name, table.name, [f"dt={dt}"])


class SnapshotLake(Lake):
    """Iceberg and Delta tables, written in SQL. The keys and sizes of their files are unknown."""

    def fill(self, table: Table, days: list[str]) -> None:
        """One commit fills the whole table."""
        version = next(self.versions)
        sql = self.engine.insert_sql(table, days, version, table.rows)
        self.engine.must(self.client, sql, outside=True)
        for dt in days or [""]:
            self.files[table, dt].append(File("", version, table.rows, 0))

    def write(self, step: Step) -> Result:
        version = next(self.versions)
        result = self.engine.write(self.client, step, version)
        for dt in step.days:
            files = self.files[step.table, dt]
            if step.op in INSERTS:
                files.append(File("", version, step.rows, 0))
            elif step.op == "replace_files":
                files[:] = [replace(file, version=version) for file in files]
            else:
                files.clear()
        return result
