"""Seeded, stratified choices of rows: a hold-out, or folds.

Rows are shuffled by their content, so the order of the table changes nothing.
"""

import numpy as np
from numpy.typing import NDArray

from dtree.arrays import Bools, Ints, run_ranges
from dtree.table.examples import Examples

Hashes = NDArray[np.uint64]


def mix(keys: Hashes) -> Hashes:
    """Scramble 64-bit keys, with the constants of SplitMix64."""
    keys = keys + 0x9E3779B97F4A7C15
    keys = (keys ^ (keys >> 30)) * 0xBF58476D1CE4E5B9
    keys = (keys ^ (keys >> 27)) * 0x94D049BB133111EB
    return keys ^ (keys >> np.uint64(31))


def hold_out(data: Examples, share: float, seed: int) -> Bools:
    """Mark about `share` of each class. A class's last row always stays in training."""
    rows, sizes = _shuffled_by_class(data, seed)
    exact = sizes * share
    quota = np.minimum(np.floor(exact + 1e-9), sizes - 1).astype(np.int64)
    # The rows that rounding down left over go to the classes that lost most by it.
    wanted = max(round(len(rows) * share), int(share > 0))
    with_room = np.flatnonzero(quota < sizes - 1)
    neediest = with_room[np.argsort((quota - exact)[with_room], kind="stable")]
    quota[neediest[: max(wanted - quota.sum(), 0)]] += 1
    held = np.zeros(len(data), dtype=bool)
    held[rows] = run_ranges(0, sizes) < quota.repeat(sizes)
    return held


def assign_folds(data: Examples, n_folds: int, seed: int) -> Ints:
    """A fold for each row, dealt out class by class; -1 for rows of weight 0."""
    rows, _ = _shuffled_by_class(data, seed)
    folds = np.full(len(data), -1)
    folds[rows] = np.arange(len(rows)) % n_folds
    return folds


def _shuffled_by_class(data: Examples, seed: int) -> tuple[Ints, Ints]:
    """The rows that count, grouped by class and shuffled within it, and the groups' sizes."""
    weights = data.each_weight()
    keys = np.zeros(len(data), dtype=np.uint64)
    for column in (*data.X.T, data.y, weights):
        keys = mix(keys ^ np.where(np.isnan(column), np.inf, column + 0.0).view(np.uint64))
    rows = np.flatnonzero(weights)
    # Shuffling after the sort, rather than seeding the keys, lets equal rows part company.
    rows = np.random.default_rng(seed).permutation(rows[keys[rows].argsort()])
    if not data.schema.classes:
        return rows, np.array([len(rows)])
    sizes = np.bincount(data.y[rows])
    return rows[data.y[rows].argsort(kind="stable")], sizes[sizes > 0]
