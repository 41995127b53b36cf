"""What a node remembers of its rows: how often each class came with each value of each feature."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from dtree.arrays import Array, Floats, Ints
from dtree.learners.incremental.rows import BLANK, Rows


class Counts:
    """`keys` are the values present, sorted; `table` is (1 + classes, keys). See `Rows`."""

    __slots__ = ("keys", "starts", "table")

    def __init__(self, keys: Array, table: Floats, n_features: int) -> None:
        self.keys, self.table = keys, table
        self.starts = keys.searchsorted(_lowest_keys(n_features))  # of each feature's keys

    @classmethod
    def total(cls, parts: Sequence["Counts"], rows: list[int], store: Rows) -> "Counts":
        """The sum of other counts and of some loose rows."""
        n_features = store.keys.shape[1]
        keys = store.keys.take(rows, axis=0).ravel()
        table = store.amounts.take(rows, axis=0).T.repeat(n_features, axis=1)
        if parts:
            keys = np.concatenate([*(part.keys for part in parts), keys])
            table = np.concatenate([*(part.table for part in parts), table], axis=1)
        order = keys.argsort(kind="stable")
        keys, is_first = keys.take(order), np.ones(len(keys), dtype=bool)
        is_first[1:] = keys[1:] != keys[:-1]
        firsts, table = is_first.nonzero()[0], table.take(order, axis=1)
        if len(firsts) < len(keys):
            keys, table = keys.take(firsts), np.add.reduceat(table, firsts, axis=1)
        return cls(keys, table, n_features)

    def plus(self, rows: list[int], store: Rows) -> "Counts":
        """The counts with more rows. It may be this very object, changed."""
        if len(rows) > 1:
            return self.total([self], rows, store)
        keys = store.keys[rows[0]]
        places = self.keys.searchsorted(keys)
        if (new := self.keys.take(places, mode="clip") != keys).any():
            self.keys, self.table = (_with_gaps(a, places[new]) for a in (self.keys, self.table))
            self.starts[1:] += new.cumsum()
            places += new.cumsum() - new
            self.keys[places] = keys
        self.table[:, places] += store.amounts[rows[0], :, None]
        return self

    @property
    def amounts(self) -> Floats:
        """The number of rows, then the weight of each class."""
        return np.asarray(self.table[:, : self.starts[1]].sum(axis=1))

    def has_blanks(self, feature: int) -> bool:
        return bool(self.keys[self.starts[feature + 1] - 1].imag == BLANK)

    def of(self, feature: int) -> tuple[Floats, Floats]:
        """A feature's known values, and their columns of the table."""
        known = slice(self.starts[feature], self.starts[feature + 1] - self.has_blanks(feature))
        return self.keys.imag[known], self.table[:, known]


@cache
def _lowest_keys(n_features: int) -> Array:
    return np.array([complex(feature, -np.inf) for feature in range(n_features + 1)])


def _with_gaps(array: Array, places: Ints) -> Array:
    """np.insert of zeros along the last axis, but copying whole runs, which is much faster."""
    gap = np.zeros((*array.shape[:-1], 1), array.dtype)
    runs = (array[..., start:stop] for start, stop in pairwise([0, *places.tolist(), None]))
    return np.concatenate([piece for run in runs for piece in (gap, run)][1:], axis=-1)
