"""A request as a server's log records it, and counts of such requests."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    time: float
    method: str
    detail: str  # A metastore call's arguments, or the key or prefix of a storage request.
    line: str = ""  # The log's own line, where the rig keeps that log.


def between(calls: Iterable[Call], start: float, end: float) -> list[Call]:
    # Logs cut their times to the millisecond.
    return [call for call in calls if start - 0.001 <= call.time < end - 0.001]


def tally(names: Iterable[str]) -> str:
    """Counts names, as in `get_database=1 get_table=2`."""
    return " ".join(f"{name}={count}" for name, count in sorted(Counter(names).items()))


def by_method(calls: Iterable[Call]) -> str:
    return tally(call.method for call in calls)
