"""SLIQ's peak memory with its lists on disk: `python -m benchmarks.sliq [ROWS]`, on Linux.

Each fit runs in a fresh process. Its figure is the peak resident size, mapped pages included,
less the size before the table was opened.
"""

import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Row
from dtree import export_text
from dtree.learners.sliq import SLIQClassifier

N_FEATURES, DEPTH = 20, 8
_PIECE = 100_000


def run(n_rows: int = 2_000_000) -> Iterator[Row]:
    with TemporaryDirectory() as name:
        table_size = _write_table(folder := Path(name), n_rows)
        (mapped, tree), (in_memory, same_tree) = (_fresh_fit(folder, on) for on in (True, False))
    if tree != same_tree:
        raise RuntimeError("The two modes gave different trees.")
    work = f"SLIQ on disk, {n_rows:,} x {N_FEATURES}, peak"
    yield Row(work, "its lists in memory", mapped, in_memory, at_most=0.25, unit="MB")
    yield Row(work, "the table itself", mapped, table_size, at_most=0.5, unit="MB")


def _write_table(folder: Path, n_rows: int) -> float:
    """Returns its size in MB."""
    rng, y = np.random.default_rng(0), np.empty(n_rows, dtype=np.int8)
    X = np.lib.format.open_memmap(folder / "X.npy", "w+", np.float64, (n_rows, N_FEATURES))
    for first in range(0, n_rows, _PIECE):
        piece = X[first : first + _PIECE]
        piece[:] = rng.normal(size=piece.shape)
        signal = piece[:, 0] + piece[:, 1] * piece[:, 2]
        y[first : first + _PIECE] = signal + rng.normal(0, 0.5, len(piece)) > 0
    X.flush()
    np.save(folder / "y.npy", y)
    return float(X.nbytes / 1e6)


def _fresh_fit(folder: Path, on_disk: bool) -> tuple[float, str]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_fit, folder, on_disk).result()


def _fit(folder: Path, on_disk: bool) -> tuple[float, str]:
    """Both modes read the same mapped table, so only the lists differ."""
    before = _megabytes("VmRSS")
    X, y = np.load(folder / "X.npy", mmap_mode="r"), np.load(folder / "y.npy")
    model = SLIQClassifier(max_depth=DEPTH, memory_mapped=on_disk).fit(X, y)
    return _megabytes("VmHWM") - before, export_text(model)


def _megabytes(field: str) -> float:
    """From /proc, because getrusage's peak starts at that of the parent process."""
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6


if __name__ == "__main__":
    for row in run(*map(int, sys.argv[1:2])):
        print(row)
