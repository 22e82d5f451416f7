"""The program's commands, as functions."""

import json
import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from lakesim import _core
from lakesim._command_line import CommandLine
from lakesim._logs import Keys
from lakesim._result import Result

Scenario: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Log: TypeAlias = "str | os.PathLike[str] | pd.DataFrame | Keys"


class ResultWarning(UserWarning):
    """A warning that the program would print, such as what a log cannot show."""


def run(scenario: Scenario, /, **flags: Any) -> Result:
    """Simulates a scenario: a file, the name of a built-in one, or a dict.

    Keywords are the flags of `lakesim run`, as in `set={"duration": "1d"}, jobs=4`.
    """
    return _call("run", [scenario], flags)


def replay(*logs: Log, **flags: Any) -> Result:
    """Compares policies on query logs or a key trace: files, DataFrames or an array of keys.

    Keywords are the flags of `lakesim replay`, as in `eviction=["lru", MyPolicy], ttl="15m"`.
    """
    return _call("replay", logs, flags)


def predict(scenario: Scenario, /, **flags: Any) -> Result:
    """Answers from theory, where its assumptions hold.

    Keywords are the flags of `lakesim predict`.
    """
    return _call("predict", [scenario], flags)


def tune(*inputs: "Scenario | Log", **flags: Any) -> Result:
    """Finds the best settings under bounds.

    Keywords are the flags of `lakesim tune`, as in `engine="trino", config="hive.properties"`.
    """
    return _call("tune", inputs, flags)


def inspect(*logs: Log, **flags: Any) -> Result:
    """Describes query logs or a key trace.

    Keywords are the flags of `lakesim inspect`, as in `fit="fitted.yaml"`.
    """
    return _call("inspect", logs, flags)


def usage(command: str, /) -> str:
    """The command's help, which lists its flags."""
    words = [os.fsencode(command), b"--help"]
    return str(json.loads(_core.run(words, {}, _core.Interruption()))["text"])


def _call(command: str, operands: Iterable[object], flags: dict[str, Any]) -> Result:
    folder = Path(tempfile.mkdtemp(prefix="lakesim-"))
    try:
        result = Result(_execute(_command_line(command, operands, flags, folder)))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    weakref.finalize(result, shutil.rmtree, folder, ignore_errors=True)
    for warning in result.warnings:
        warnings.warn(warning, ResultWarning, stacklevel=3)
    return result


def _command_line(
    command: str, operands: Iterable[object], flags: dict[str, Any], folder: Path
) -> CommandLine:
    line = CommandLine(command, folder)
    for policy in flags.pop("classes", ()):
        line.add_eviction(policy)
    for operand in operands:
        line.add_operand(operand)
    for keyword, value in flags.items():
        line.add_flag(keyword, value)
    if flags.get("output") is None:
        line.add_flag("output", folder / "results")
    if flags.get("jobs") is None and line.evictions:
        line.add_flag("jobs", 1)  # More threads would only wait for the GIL.
    return line


def _execute(line: CommandLine) -> dict[str, Any]:
    """Runs the command on a thread of its own, so that this one can take Ctrl-C."""
    interruption = _core.Interruption()
    with ThreadPoolExecutor(max_workers=1) as thread:
        try:
            running = thread.submit(_core.run, line.words(), line.evictions, interruption)
            while not running.done():
                wait([running], timeout=0.1)
        finally:
            interruption.request()
    return dict(json.loads(running.result()))
