"""Time to read a clean CSV file, as a ratio to pandas.read_csv in the same run."""

import io
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import Row, race
from dtree.table.read import read_table

SIZES = (100_000, 1_000_000)


def clean_csv(n_rows: int) -> bytes:
    """Six decimal columns, one with blanks, two of whole numbers and three of labels."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(n_rows, 6)).round(4), columns=list("abcdef"))
    frame["f"] = frame["f"].mask(random.random(n_rows) < 0.1)
    frame["age"] = random.integers(18, 90, n_rows)
    frame["income"] = random.integers(0, 200_000, n_rows)
    frame["colour"] = random.choice(["red", "green", "light blue"], n_rows)
    frame["town"] = random.choice([f"town {number}" for number in range(100)], n_rows)
    frame["class"] = random.choice(["yes", "no"], n_rows)
    return frame.to_csv(index=False).encode()


def run() -> Iterator[Row]:
    for n_rows in SIZES:
        data = clean_csv(n_rows)
        times = race(partial(_read, read_table, data), partial(_read, pd.read_csv, data))
        yield Row(f"Read {n_rows:,} rows of CSV", "pandas", *times, at_most=4)


def _read(reader: Callable[[io.BytesIO], object], data: bytes) -> None:
    reader(io.BytesIO(data))
