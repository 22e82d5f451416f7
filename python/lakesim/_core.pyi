"""The extension module, which is built from python/binding."""

from lakesim._eviction import Eviction

__version__: str

class InputError(ValueError):
    """A scenario, flag or log cannot be used. The program would exit with status 2."""

class Interruption:
    def __init__(self) -> None: ...
    def request(self) -> None:
        """Makes the command stop when it next reports its progress."""

def run(
    words: list[bytes], evictions: dict[str, type[Eviction]], interruption: Interruption, /
) -> str:
    """Runs a command line without the GIL, and returns what --json would print."""

def flags_with_values(command: str, /) -> dict[str, bool]:
    """For each flag of the command that takes a value, whether it may be given more than once."""

def with_absolute_paths(scenario: str, /) -> str:
    """The scenario as YAML, with its paths taken as relative to the current folder."""
