"""A simulator for the metadata caches of data-lake query engines, and for caches on key traces.

Each function runs the command of the same name, and takes that command's flags as keywords:

    result = lakesim.replay("trace.csv", eviction=["lru", "sieve"], capacity=["1%", "10%"])
    result.summary[["eviction", "capacity", "hit_rate"]]
"""

from lakesim._commands import ResultWarning, inspect, predict, replay, run, tune, usage
from lakesim._core import InputError, __version__
from lakesim._eviction import Eviction
from lakesim._result import Result

__all__ = [
    "Eviction",
    "InputError",
    "Result",
    "ResultWarning",
    "__version__",
    "inspect",
    "predict",
    "replay",
    "run",
    "tune",
    "usage",
]
