"""What a node remembers of its rows: how often each class came with each value of each feature."""

from collections.abc import Sequence

import numpy as np

from dtree.arrays import Array, Floats
from dtree.learners.incremental.rows import BLANK, Rows


class Counts:
    """`keys` are the values present, sorted; `table` is (1 + classes, keys). See `Rows`."""

    __slots__ = ("keys", "starts", "table")

    def __init__(self, keys: Array, table: Floats, n_features: int) -> None:
        self.keys, self.table = keys, table
        self.starts = keys.real.searchsorted(np.arange(n_features + 1))  # of each feature's keys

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
        firsts = is_first.nonzero()[0]
        table = np.add.reduceat(table.take(order, axis=1), firsts, axis=1)
        return cls(keys.take(firsts), table, n_features)

    def plus(self, rows: list[int], store: Rows) -> "Counts":
        """The counts with more rows. It may be this very object, changed."""
        if len(rows) > 1:
            return self.total([self], rows, store)
        keys, counts = store.keys[rows[0]], self
        places = self.keys.searchsorted(keys)
        if (new := self.keys.take(places, mode="clip") != keys).any():
            widened = np.insert(self.table, places[new], 0, axis=1)
            counts = Counts(np.insert(self.keys, places[new], keys[new]), widened, len(keys))
            places = counts.keys.searchsorted(keys)
        counts.table[:, places] += store.amounts[rows[0], :, None]
        return counts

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
