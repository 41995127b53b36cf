"""Time to read a clean CSV file, as a ratio to pandas.read_csv in the same run."""

import io
from collections.abc import Iterator
from typing import Any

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


def csv_with_ids(n_rows: int) -> bytes:
    """A different label in every row, beside times, numbers and a class."""
    random = np.random.default_rng(0)
    seconds = pd.to_timedelta(random.integers(0, 10**8, n_rows), unit="s")
    columns = {
        "id": [f"user{number}" for number in random.permutation(n_rows)],
        "time": pd.Timestamp("2020") + seconds,
        "x": random.normal(size=n_rows).round(3),
        "class": random.choice(["yes", "no"], n_rows),
    }
    return pd.DataFrame(columns).to_csv(index=False).encode()


def wide_csv(n_rows: int, n_columns: int) -> bytes:
    values = np.random.default_rng(0).normal(size=(n_rows, n_columns)).round(3)
    return pd.DataFrame(values).add_prefix("x").to_csv(index=False).encode()


def run() -> Iterator[Row]:
    for n_rows in SIZES:
        yield _compare(f"{n_rows:,} rows of CSV", clean_csv(n_rows))
    european = clean_csv(100_000).translate(bytes.maketrans(b",.", b";,"))
    yield _compare("100,000 rows with decimal commas", european, sep=";", decimal=",")
    yield _compare("300,000 rows with IDs and times", csv_with_ids(300_000))
    yield _compare("300 rows of 3,000 columns", wide_csv(300, 3_000))


def _compare(what: str, data: bytes, **told_to_pandas: Any) -> Row:
    times = race(
        lambda: read_table(io.BytesIO(data)),
        lambda: pd.read_csv(io.BytesIO(data), **told_to_pandas),
    )
    return Row(f"Read {what}", "pandas", *times, at_most=4)
