"""What an experiment needs from an engine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from rig.metastore import Metastore
from rig.servers import RigError
from rig.stores import Store
from rig.workload import Step, Table

Settings = dict[str, str]


@dataclass(frozen=True)
class Client:
    """A catalog or session under test, which has caches of its own and one schema of its name."""

    name: str
    settings: Settings
    table_format: str = "hive"


@dataclass
class Result:
    start: float
    end: float = 0.0
    query_id: str = ""
    columns: list[str] = field(default_factory=list)
    rows: list[list[Any]] = field(default_factory=list)
    error: str = ""


class Engine(ABC):
    """Constructing an engine starts it, with its store and metastore, for a list of clients."""

    name: ClassVar[str]
    settings_file: ClassVar[str] = "catalog.properties"
    settings_separator: ClassVar[str] = "="
    # The settings of each configuration, by table format. Every TTL is 2 s off the steps' 4 s grid.
    configurations: ClassVar[Mapping[str, Mapping[str, Settings]]]
    workloads: ClassVar[tuple[str, ...]]
    store: Store
    metastore: Metastore

    @abstractmethod
    def query(self, client: Client, sql: str, outside: bool = False) -> Result:
        """Runs a statement in the client's schema: as the client, or else from outside it."""

    def must(self, client: Client, sql: str, outside: bool = False) -> Result:
        result = self.query(client, sql, outside)
        if result.error:
            raise RigError(f"{self.name} failed to run {sql}: {result.error}")
        return result

    @abstractmethod
    def create_schema(self, client: Client) -> None: ...

    @abstractmethod
    def create_table(self, client: Client, table: Table) -> None: ...

    @abstractmethod
    def insert_sql(self, table: Table, days: list[str], version: int, rows: int) -> str:
        """A statement that adds `rows` rows for each day, or in all if there are no days."""

    @abstractmethod
    def write(self, client: Client, step: Step, version: int) -> Result:
        """Makes a step's write in SQL. Any rows that it writes have this `version`."""

    def log(self, client: Client, results: list[Result], is_whole: bool) -> list[dict[str, Any]]:
        """The events that the engine logged for these statements, if it keeps a log."""
        return []
