"""Eviction policies that are written in Python."""

from collections import OrderedDict
from typing import Any

import numpy as np
import pandas as pd
import pytest

import lakesim

KEYS = np.random.default_rng(1).zipf(1.2, 5000) % 1000


class MyLru(lakesim.Eviction):
    def __init__(self, capacity: int) -> None:
        self.order: OrderedDict[int, None] = OrderedDict()

    def insert(self, key: int, cost: int) -> None:
        self.order[key] = None

    def hit(self, key: int) -> None:
        self.order.move_to_end(key)

    def erase(self, key: int) -> None:
        del self.order[key]

    def victim(self) -> int:
        return self.order.popitem(last=False)[0]


@pytest.mark.parametrize("jobs", [1, 3])
def test_it_matches_the_built_in_policy_with_sizes_and_ttls(jobs: int) -> None:
    trace = pd.DataFrame({"time": range(len(KEYS)), "key": KEYS, "size": KEYS + 1})
    summary = lakesim.replay(
        trace,
        eviction=["lru", MyLru],
        capacity=[50, "20kB"],
        ttl=["never", "2m"],
        jobs=jobs,
        no_plots=True,
    ).summary
    rates = summary.pivot(index=["capacity", "ttl"], columns="eviction", values="hit_rate")
    assert rates["lru"].nunique() == 4
    assert list(rates["MyLru"]) == list(rates["lru"])


@pytest.mark.filterwarnings("ignore::lakesim.ResultWarning")
@pytest.mark.parametrize("eviction", [MyLru, "MyLru"])
def test_it_works_in_the_lake_model(eviction: Any) -> None:
    scenario = {
        "duration": "1h",
        "tables": {"t": {"count": 50, "partitions": 3}},
        "queries": {"q": {"tables": "t", "arrival": {"poisson": "10/m"}}},
        "policies": {"ours": {"capacity": 20, "eviction": eviction}, "theirs": {"capacity": 20}},
    }
    rates = lakesim.run(scenario, classes=[MyLru], no_plots=True).summary["hit_rate"]
    assert 0 < rates[0] == rates[1] < 0.9


@pytest.mark.parametrize("answer", [None, -1, 999, 2**31, 2**70, "0"])
def test_a_victim_that_is_not_cached_is_an_error(answer: Any) -> None:
    class Careless(MyLru):
        def victim(self) -> Any:
            return answer

    with pytest.raises(lakesim.InputError, match=r"Careless.victim\(\) returned .* not a key"):
        lakesim.replay(KEYS, eviction=Careless, capacity=2)


@pytest.mark.parametrize("jobs", [1, 3])
def test_its_exception_reaches_the_caller(jobs: int) -> None:
    class Broken(MyLru):
        def hit(self, key: int) -> None:
            raise ZeroDivisionError("in the policy")

    with pytest.raises(ZeroDivisionError, match="in the policy"):
        lakesim.replay(KEYS, eviction=Broken, capacity=[5, 10, 20], jobs=jobs)


def test_it_cannot_be_mistaken_for_another_policy() -> None:
    with pytest.raises(lakesim.InputError, match="built-in"):
        lakesim.replay(KEYS, eviction=type("lru", (MyLru,), {}))
    with pytest.raises(lakesim.InputError, match="two eviction policies"):
        lakesim.replay(KEYS, eviction=[MyLru, type("MyLru", (MyLru,), {})])


def test_a_class_that_is_named_like_a_built_in_policy_is_the_one_that_runs() -> None:
    class Fifo(MyLru):
        pass

    trace = pd.DataFrame({"key": KEYS})
    summary = lakesim.replay(trace, eviction=[Fifo, "fifo", "lru"], capacity=50).summary
    rates = summary.set_index("eviction")["hit_rate"]
    assert rates["Fifo"] == rates["lru"]
    assert rates["Fifo"] != rates["fifo"]
    with pytest.raises(lakesim.InputError, match="could be 'fifo' or 'Fifo'"):
        lakesim.replay(trace, eviction="FIFO", capacity=50, classes=[Fifo])
