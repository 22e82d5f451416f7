"""Plots the miss ratios of an eviction policy of our own beside LRU's and Belady's.

Usage: python miss_ratio_curve.py [TRACE]
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import lakesim


class Mru(lakesim.Eviction):
    """Evicts the most recently used entry. In a loop, that is the one which is needed last."""

    def __init__(self, capacity: int) -> None:
        self.order: dict[int, None] = {}  # A dict keeps the order of insertion.

    def insert(self, key: int, cost: int) -> None:
        self.order[key] = None

    def hit(self, key: int) -> None:
        self.order[key] = self.order.pop(key)

    def erase(self, key: int) -> None:
        del self.order[key]

    def victim(self) -> int:
        return self.order.popitem()[0]


# Without a file, the trace goes 20 times through a loop of 1,000 keys.
trace = sys.argv[1] if len(sys.argv) > 1 else np.tile(np.arange(1000), 20)
summary = lakesim.replay(trace, eviction=["lru", Mru]).summary

summary["miss_ratio"] = 1 - summary["hit_rate"]
curves = summary.pivot(index="entries_peak", columns="eviction", values="miss_ratio")
print(curves)
curves.plot(logx=True, style=["o-", "s--", "x:"], xlabel="Capacity (entries)", ylabel="Miss ratio")
plt.savefig("miss_ratio_curve.png")
