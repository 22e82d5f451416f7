"""Turns the arguments of a Python call into the program's command line."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lakesim import _core
from lakesim._eviction import Eviction
from lakesim._logs import write_frame, write_keys


class CommandLine:
    """What the program cannot take as a word is written to a file in `folder`."""

    def __init__(self, command: str, folder: Path) -> None:
        self.evictions: dict[str, type[Eviction]] = {}
        self._command = command
        self._folder = folder
        self._flags: list[str] = []
        self._operands: list[str] = []

    def words(self) -> list[bytes]:
        return [os.fsencode(word) for word in (self._command, *self._flags, "--", *self._operands)]

    def add_operand(self, operand: object) -> None:
        if isinstance(operand, Mapping):
            path = self._new_file("scenario", ".yaml")
            path.write_text(_core.with_absolute_paths(self._json(operand)), encoding="utf-8")
            operand = path
        elif isinstance(operand, np.ndarray | pd.Series):
            path = self._new_file("keys", ".bin")
            write_keys(operand, path)
            self.add_flag("log_format", "keys_int64")
            operand = path
        elif not isinstance(operand, str | os.PathLike | pd.DataFrame):
            # A list of strings could be keys or the names of files.
            raise TypeError(
                f"expected a path, dict, DataFrame or array, not {type(operand).__name__}; "
                "give several logs as separate arguments, and keys as a NumPy array"
            )
        self._operands.append(self._text(operand))

    def add_flag(self, keyword: str, value: object) -> None:
        name = keyword.replace("_", "-")
        repeats = _core.flags_with_values(self._command)
        if value is None or isinstance(value, bool | np.bool_):
            if value and name in repeats:
                raise TypeError(f"{keyword} takes a value, not True")
            if value and name == "help":
                raise TypeError(f'for help, call lakesim.usage("{self._command}")')
            self._flags += [f"--{name}"] if value else []
            return
        if isinstance(value, Mapping):
            spell = self._yaml if name == "set" else self._list
            items = [f"{key}={spell(item)}" for key, item in value.items()]
        else:
            items = self._items(value)
        if items and not repeats.get(name):
            items = [",".join(items)]
        self._flags += [f"--{name}={item}" for item in items]

    def add_eviction(self, policy: type) -> str:
        """Returns the name by which flags and scenarios refer to the policy."""
        if not issubclass(policy, Eviction):
            raise TypeError(f"{policy.__name__} must derive from lakesim.Eviction")
        if self.evictions.setdefault(policy.__name__, policy) is not policy:
            raise _core.InputError(f"two eviction policies are named '{policy.__name__}'")
        return policy.__name__

    def _new_file(self, stem: str, suffix: str) -> Path:
        taken = len(list(self._folder.glob(f"{stem}*")))
        return self._folder / f"{stem}{f'-{taken + 1}' if taken else ''}{suffix}"

    def _text(self, value: object) -> str:
        if isinstance(value, pd.DataFrame):
            path = self._new_file("dataframe", ".csv")
            write_frame(value, path)
            return str(path)
        if isinstance(value, type):
            return self.add_eviction(value)
        if isinstance(value, Eviction):
            raise TypeError(f"give the class {type(value).__name__}, not an instance of it")
        if isinstance(value, timedelta):
            return f"{value.total_seconds():f}".rstrip("0").rstrip(".") + "s"
        return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)

    def _items(self, value: object) -> list[str]:
        if isinstance(value, Iterable) and not isinstance(value, str | pd.DataFrame):
            return [self._text(item) for item in value]
        return [self._text(value)]

    def _list(self, value: object) -> str:
        return ",".join(self._items(value))

    def _yaml(self, value: object) -> str:
        return value if isinstance(value, str) else self._json(value)

    def _json(self, value: object) -> str:
        """JSON is a subset of YAML."""

        def plain(item: object) -> Any:
            if isinstance(item, Mapping):
                return dict(item)
            if isinstance(item, Iterable) and not isinstance(item, pd.DataFrame):
                return list(item)
            return item.item() if isinstance(item, np.generic) else self._text(item)

        return json.dumps(value, default=plain, ensure_ascii=False)
