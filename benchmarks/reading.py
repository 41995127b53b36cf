"""Time to read a clean CSV file, as a ratio to pandas.read_csv in the same run."""

import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from dtree.table.read import read_table

SIZES = (100_000, 1_000_000)
REPEATS = 3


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


def seconds(read: Callable[[io.BytesIO], object], data: bytes) -> float:
    start = time.perf_counter()
    read(io.BytesIO(data))
    return time.perf_counter() - start


def main() -> None:
    print(f"{'rows':>10} {'MB':>6} {'dtree s':>8} {'pandas s':>9} {'ratio':>6}")
    for n_rows in SIZES:
        data = clean_csv(n_rows)
        # Taking turns spreads any other load on the machine over both.
        runs = [(seconds(read_table, data), seconds(pd.read_csv, data)) for _ in range(REPEATS)]
        ours, theirs = np.min(runs, axis=0)
        megabytes = len(data) / 1024**2
        print(f"{n_rows:>10,} {megabytes:>6.1f} {ours:>8.2f} {theirs:>9.2f} {ours / theirs:>6.2f}")


if __name__ == "__main__":
    main()
