"""Writes a DataFrame or an array as a file that the program reads."""

from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lakesim._core import InputError

Keys: TypeAlias = "NDArray[Any] | pd.Series[Any]"


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Writes CSV. A named index, such as the time, is written as a column."""
    # Columns that pandas merely numbered get no header, which would be read as a row of data.
    has_names = not pd.api.types.is_integer_dtype(frame.columns)
    named_levels = [name for name in frame.index.names if name not in (None, *frame.columns)]
    # Whole numbers become floats in a column with gaps. convert_dtypes makes them whole again.
    frame = frame.reset_index(named_levels).convert_dtypes()
    for name, dtype in frame.dtypes.items():
        if dtype.kind == "b":
            frame[name] = frame[name].astype("Int8")
        elif dtype.kind == "m":
            frame[name] = frame[name].dt.total_seconds()
    frame.to_csv(path, index=False, header=has_names)


def write_keys(keys: Keys, path: Path) -> None:
    """Writes the format keys_int64.

    Only keys below 2**32 are kept as they are, and others are numbered. A larger first key could
    look like the opening of a compressed file.
    """
    if keys.ndim != 1 or getattr(keys.dtype, "names", None):
        raise InputError("an array holds one key for each request; give a table as a DataFrame")
    numbers = np.asarray(keys)
    if numbers.dtype.kind not in "iu" or numbers.min(initial=0) < 0 or numbers.max(initial=0) >> 32:
        numbers, _ = pd.factorize(keys)
        if numbers.min(initial=0) < 0:
            raise InputError(f"the key at position {numbers.argmin()} is missing")
    numbers.astype(">u8").tofile(path)
