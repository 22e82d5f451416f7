"""Runs timed workloads side by side, each on a catalog or session of its own."""

import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from rig.engines.engine import Client, Engine, Result
from rig.lakes import File, HiveLake, Lake, SnapshotLake
from rig.servers import RigError
from rig.workload import WORKLOADS, Step, Table, Workload, draw_steps

# In most workloads one step starts every 4 s, and every TTL is 2 s off that grid. So whether an
# entry has expired never depends on timing, as long as each step ends within 2 s of its start.
MARGIN_SECONDS = 2.0


@dataclass(frozen=True)
class Plan:
    """What a name such as `mixed-ttl-1` stands for."""

    name: str
    workload: Workload
    client: Client
    seed: int

    @staticmethod
    def parse(engine: type[Engine], name: str) -> "Plan":
        found = re.fullmatch(r"([a-z]+)-([a-z]+)-([0-9]+)", name)
        if not found:
            raise RigError(f"'{name}' is not WORKLOAD-CONFIGURATION-SEED, as in mixed-ttl-1.")
        if found[1] not in engine.workloads:
            raise RigError(f"{name}: the workloads are {', '.join(engine.workloads)}.")
        workload = WORKLOADS[found[1]]
        configurations = engine.configurations[workload.table_format]
        if found[2] not in configurations:
            raise RigError(f"{name}: the configurations are {', '.join(configurations)}.")
        client = Client(name.replace("-", "_"), configurations[found[2]], workload.table_format)
        return Plan(name, workload, client, int(found[3]))


@dataclass
class Record:
    """A step as it ran. `files` are those of its partitions when it ended."""

    step: Step
    result: Result
    files: list[File] = field(default_factory=list)
    columns: int = 0
    overran: bool = False

    def outcome(self, opened_keys: set[str]) -> str:
        """A read's outcome, as docs/model.md defines it."""
        if self.result.error:
            return "failed"
        returned = Counter(row[0] for row in self.result.rows)
        if any(returned[f.version] < f.rows for f in self.files if f.key in opened_keys):
            return "short"
        expected = Counter(file.version for file in self.files for _ in range(file.rows))
        is_current = returned == expected and len(self.result.columns) == self.columns
        return "correct" if is_current else "stale"

    def data_age(self) -> float | None:
        """The seconds since the oldest file that the read missed was written, if it missed any."""
        returned = {row[0] for row in self.result.rows}
        missed = [file.written_at for file in self.files if file.version not in returned]
        return self.result.start - min(missed) if missed and not self.result.error else None


class Experiment:
    def __init__(self, engine: Engine, plan: Plan) -> None:
        self.engine, self.plan, self.client = engine, plan, plan.client
        is_hive = plan.workload.table_format == "hive"
        self.lake: Lake = (HiveLake if is_hive else SnapshotLake)(engine, plan.client)
        self.records: list[Record] = []
        engine.create_schema(self.client)
        for table in plan.workload.tables:
            self.lake.create(table)
        self.first_sizes = {table: files[0].size for (table, _), files in self.lake.files.items()}
        self.warm_up()

    def warm_up(self) -> None:
        """Loads the engine's classes and opens its connections, so that no step is slow.

        It uses tables of its own. Their entries are the first to leave a full cache.
        """
        for file_format in sorted({table.file_format for table in self.plan.workload.tables}):
            table = Table(f"warm_{file_format.lower()}", file_format, 1, 0)
            self.lake.create(table)
            self.lake.write(Step("append_file", table, ["2024-01-01"], own=True, rows=1))
            sql = f"SELECT f.* FROM {table.name} f JOIN {table.name} d ON d.n = f.n WHERE f.dt > ''"
            self.engine.must(self.client, sql)

    def read(self, step: Step) -> Result:
        sql = f"SELECT f.* FROM {step.table.name} f"
        sql += " JOIN dim d ON d.n = f.n" if step.join else ""
        sql += f" WHERE {step.predicate}" if step.predicate else ""
        return self.engine.query(self.client, sql)

    def run(self, start: float, steps: int, stopping: threading.Event) -> None:
        for number, step in enumerate(draw_steps(self.plan.workload, self.plan.seed, steps)):
            slot = start + number * self.plan.workload.slot_seconds
            if stopping.wait(slot - time.time()):
                return
            result = self.read(step) if step.op == "read" else self.lake.write(step)
            files, columns = self.lake.files_of(step), self.lake.columns(step.table)
            overran = result.end - slot > MARGIN_SECONDS
            self.records.append(Record(step, result, files, columns, overran))


def set_up(engine: Engine, plans: list[Plan]) -> list[Experiment]:
    """The first goes alone, because the metastore creates its own tables on first use."""
    first = Experiment(engine, plans[0])
    with ThreadPoolExecutor() as pool:
        return [first, *pool.map(lambda plan: Experiment(engine, plan), plans[1:])]


def run_side_by_side(experiments: list[Experiment], steps: int) -> list[BaseException | None]:
    """Spreads the experiments' steps evenly over each slot. Returns what ended each one early."""
    start, stopping = time.time() + 2, threading.Event()
    offset = experiments[0].plan.workload.slot_seconds / len(experiments)
    with ThreadPoolExecutor(len(experiments)) as pool:
        try:
            runs = [
                pool.submit(experiment.run, start + number * offset, steps, stopping)
                for number, experiment in enumerate(experiments)
            ]
            return [run.exception() for run in runs]
        finally:
            stopping.set()
