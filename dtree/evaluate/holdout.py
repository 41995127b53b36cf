"""Training rows and test rows."""

from dataclasses import dataclass

import numpy as np

from dtree.arrays import Ints
from dtree.table.examples import Examples
from dtree.table.sampling import hold_out


@dataclass(frozen=True, eq=False)
class TrainTest:
    train: Examples
    test: Examples | None  # None when nothing is held out
    train_rows: Ints  # positions in the table that was divided
    test_rows: Ints

    @property
    def untested_classes(self) -> list[str]:
        """Classes so rare that all their rows stayed in training."""
        if self.test is None or not self.train.schema.classes:
            return []
        return [self.train.schema.class_labels[k] for k in np.setdiff1d(self.train.y, self.test.y)]


def train_test(data: Examples, test_share: float, seed: int) -> TrainTest:
    """A seeded hold-out with the same mix of classes on both sides."""
    held = hold_out(data, test_share, seed)
    train_rows, test_rows = np.flatnonzero(~held), np.flatnonzero(held)
    test = data.take(test_rows) if len(test_rows) else None
    return TrainTest(data.take(train_rows), test, train_rows, test_rows)
