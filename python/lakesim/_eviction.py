"""The base class of an eviction policy that is written in Python."""

from abc import ABC, abstractmethod


class Eviction(ABC):
    """Orders the entries of one cache, and chooses the next to evict.

    The cache tracks how full it is, and asks for victims until a new entry fits. Keys are small
    integers that lakesim assigns. An entry's cost is 1, or its size if the capacity is in bytes.
    In results and scenarios, the policy has the name of its class.
    """

    def __init__(self, capacity: int) -> None:
        """Called once for each cache, with its capacity in entries or bytes."""
        self.capacity = capacity

    @abstractmethod
    def insert(self, key: int, cost: int) -> None:
        """A new entry was stored."""

    @abstractmethod
    def hit(self, key: int) -> None:
        """An entry was used."""

    @abstractmethod
    def erase(self, key: int) -> None:
        """An entry expired or was invalidated."""

    @abstractmethod
    def victim(self) -> int:
        """Removes an entry and returns its key. The cache is not empty."""

    def announce(self, key: int, cost: int) -> None:  # noqa: B027
        """A new entry is coming. This is called before any victim is evicted for it."""

    def resize(self, key: int, cost: int) -> None:  # noqa: B027
        """An entry was replaced by one of this cost. That must not count as a hit."""

    def forget(self, key: int) -> None:  # noqa: B027
        """Drops the history of a key that is not cached, because its number will be reused."""
