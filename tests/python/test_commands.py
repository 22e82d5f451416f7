"""The functions of the installed package: their inputs, tables and errors."""

import gc
import html
import os
import signal
import threading
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import lakesim

pytestmark = pytest.mark.filterwarnings("ignore::lakesim.ResultWarning")

SCENARIO: dict[str, Any] = {
    "duration": "6h",
    "warmup": "1h",
    "tables": {"t": {"count": 5, "partitions": 2}},
    "queries": {"q": {"tables": "t", "arrival": {"poisson": "5/m"}}},
    "policies": {"15": {"ttl": "1m"}},
}

WRITES = {"w": {"tables": "t", "schedule": {"poisson": "1/h"}, "action": "append_file"}}

EVENTS = "time,op,table,own\n0,read,a,\n30,read,a,\n40,append_file,a,1\n100,read,a,\n110,read,b,\n"


def test_the_tables_are_the_csv_files(tmp_path: Path) -> None:
    result = lakesim.run(SCENARIO, output=tmp_path, no_plots=True, set={"sweep.ttl": ["1m", "1h"]})
    assert result.passed
    assert list(result.summary["ttl"]) == ["1m", "1h"]
    for name in ["summary", "tiers", "tables", "timeline"]:
        written = pd.read_csv(tmp_path / f"{name}.csv", dtype={"policy": str})
        pd.testing.assert_frame_equal(result.tables[name], written)


def test_predict_gives_the_closed_form() -> None:
    # Each table is read once a minute, so an entry that lives a minute has one hit for its miss.
    # The few milliseconds that a load takes move that slightly.
    tiers = lakesim.predict(SCENARIO, set={"queries.q.popularity": "uniform"}).tables["tiers"]
    assert tiers.set_index("tier")["hit_rate"]["schema"] == pytest.approx(0.5, abs=1e-3)


def test_tune_finds_a_longer_ttl_when_only_load_counts() -> None:
    result = lakesim.tune(
        {**SCENARIO, "writes": WRITES},
        minimize="list_calls_per_s",
        only=["files.ttl"],
        no_plots=True,
    )
    calls = result.summary["list_calls_per_s"]
    assert calls.iloc[-1] < calls.iloc[0] / 5
    assert (result.folder / "best.yaml").exists()


def test_tune_takes_a_dataframe_as_its_log() -> None:
    times = np.arange(0, 7200, 10)
    log = pd.DataFrame(
        {"time": times, "op": np.where(times % 600 == 0, "append_file", "read"), "table": "dw.t"}
    )
    result = lakesim.tune(log, engine="trino", fresh_within="5m", no_plots=True)
    assert "hive.file-status-cache-tables=dw.t" in (result.folder / "settings.txt").read_text()
    assert result.tables["classes"]["class"].tolist() == ["appended_often"]


@pytest.mark.parametrize(
    "keys",
    [
        np.array([1, 2, 1, 3, 1, 2], dtype=np.int8),
        np.array([-1, 2**40, -1, 0, -1, 2**40]),
        np.array(["a", "a b", "a", "", "a", "a b"]),
        pd.Series(["7", "007", "7", "x", "7", "007"]),
        pd.DataFrame({"key": [1, 2, 1, 3, 1, 2]}),
    ],
)
def test_keys_of_any_type_are_a_trace(keys: Any) -> None:
    summary = lakesim.replay(keys, capacity=[1, 2, 3], no_plots=True).summary
    assert list(summary["hit_rate"] * 6) == pytest.approx([0, 2, 3])
    assert summary["byte_hit_rate"].isna().all()
    assert lakesim.inspect(keys, no_plots=True).summary["one_hit_keys"][0] == 1


def test_numbered_columns_are_not_taken_for_a_row() -> None:
    frame = pd.DataFrame([[5, 1], [6, 1]])
    result = lakesim.inspect(frame, columns={"time": 1, "key": 2}, no_plots=True)
    assert result.summary["requests"][0] == 2


def test_a_dataframe_gives_the_same_as_its_file(tmp_path: Path) -> None:
    path = tmp_path / "-events é.csv"
    path.write_text(EVENTS)
    frame = pd.read_csv(path)
    elapsed = pd.to_timedelta(frame["time"], unit="s")
    dated = frame.assign(time=pd.Timestamp("2024-03-01", tz="Asia/Tokyo") + elapsed)

    def summary(log: Any) -> pd.DataFrame:
        return lakesim.replay(log, ttl=timedelta(minutes=1), no_plots=True).summary

    expected = summary(path)
    assert expected["ttl"][0] == "60s"
    assert expected["hit_rate"][0] > 0
    for same in [
        frame,
        frame.assign(time=elapsed, own=frame["own"] == 1),
        dated,
        dated.set_index("time"),
    ]:
        pd.testing.assert_frame_equal(summary(same), expected)


def test_paths_in_a_dict_are_relative_to_the_current_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("events.csv").write_text(EVENTS)
    for log in ["events.csv", Path("events.csv"), pd.read_csv("events.csv")]:
        scenario = {"replay": {"file": log}, "policies": {"p": {"capacity": np.int64(9)}}}
        assert lakesim.run(scenario, no_plots=True).summary["queries"][0] == 4
    assert [path.name for path in tmp_path.iterdir()] == ["events.csv"]


def test_bad_input_raises_the_programs_message() -> None:
    with pytest.raises(lakesim.InputError, match="did you mean '--jobs'"):
        lakesim.run(SCENARIO, jbos=2)
    with pytest.raises(lakesim.InputError, match="did you mean 'duration'"):
        lakesim.run({**SCENARIO, "duratoin": "1h"})
    with pytest.raises(lakesim.InputError, match="absent.csv"):
        lakesim.replay("absent.csv")
    with pytest.raises(lakesim.InputError, match="position 1 is missing"):
        lakesim.replay(np.array([1.0, np.nan]))
    with pytest.raises(TypeError, match="takes a value"):
        lakesim.inspect("events.csv", fit=True)
    with pytest.raises(TypeError, match="separate arguments"):
        lakesim.replay(["a.csv", "b.csv"])  # type: ignore[arg-type]


def test_an_unmet_expectation_is_a_result() -> None:
    expect = [{"policy": "15", "metric": "hit_rate", "max": 0}]
    result = lakesim.run({**SCENARIO, "expect": expect}, no_plots=True)
    assert not result.passed
    assert [each["met"] for each in result.expectations] == [False]


def test_warnings_are_pythons_and_nothing_is_printed(capfd: pytest.CaptureFixture[str]) -> None:
    reads = pd.DataFrame({"time": [0, 1], "op": "read", "table": "a"})
    with pytest.warns(lakesim.ResultWarning) as caught:
        result = lakesim.replay(reads, no_plots=True)
    assert [str(each.message) for each in caught] == result.warnings
    assert capfd.readouterr() == ("", "")


def test_a_result_shows_its_report_and_removes_its_own_folder() -> None:
    result = lakesim.run(SCENARIO)
    folder = result.folder
    page = (folder / "report.html").read_text()
    assert "svg" in page
    assert html.escape(page) in result._repr_html_()
    assert "1 policy" in repr(result)
    del result
    gc.collect()
    assert not folder.exists()


@pytest.mark.parametrize(
    ("command", "flags"), [(lakesim.run, {}), (lakesim.tune, {"minimize": "list_calls_per_s"})]
)
def test_ctrl_c_stops_a_command_while_other_threads_go_on(
    command: Any, flags: dict[str, Any], tmp_path: Path
) -> None:
    # A shell starts a background job with SIGINT ignored, and Python then leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The run would take hours, and the timer can only fire if the run has released the GIL.
    endless = {"duration": "3000d", "queries.q.arrival.poisson": "20/s", "replications": 100}
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        command({**SCENARIO, "writes": WRITES}, set=endless, output=tmp_path, **flags)
    assert not (tmp_path / "summary.csv").exists()
    assert lakesim.run(SCENARIO, no_plots=True).passed


def test_usage_lists_the_flags() -> None:
    assert "--eviction" in lakesim.usage("replay")
