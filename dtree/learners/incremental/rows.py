"""The rows seen so far, in codes that a new category or class does not disturb."""

from collections.abc import Iterable
from math import inf

import numpy as np

from dtree.arrays import Array, Floats, Ints, run_starts
from dtree.table.examples import Examples
from dtree.table.schema import Schema
from dtree.tree.training import Training, has_weights

BLANK = inf  # so that it sorts after every value, and equals itself


class Codes:
    """A schema sorts its categories, so a new one shifts others. These go by first arrival."""

    def __init__(self) -> None:
        self._code: dict[str, int] = {}
        self.follow(())

    def follow(self, labels: tuple[str, ...]) -> None:
        self.position = {text: position for position, text in enumerate(labels)}
        codes = [self._code.setdefault(text, len(self._code)) for text in labels]
        self.code_at: Ints = np.array(codes, dtype=np.int64)
        self.position_of: Ints = self.code_at.argsort()


class Rows:
    """Row r has `keys[r]`, one per feature, and adds `amounts[r]` to the count of each.

    A key is the complex number feature + value * i, since NumPy sorts those by feature and then
    by value. The amounts are a 1, which counts rows, and then the row's weight under its class.
    """

    def __init__(self, schema: Schema) -> None:
        self.codes, self.classes = [Codes() for _ in schema.features], Codes()
        self.has_values = np.zeros(len(schema.features), dtype=bool)
        self.keys: Array = np.empty((0, len(schema.features)), dtype=np.complex128)
        self.amounts: Floats = np.empty((0, 1))
        # As lists too, which are faster than arrays one item at a time.
        self.values: list[list[float]] = []
        self.y: list[int] = []
        self.n_forgotten = 0
        self.weighted = False
        self.known_classes: set[int] = set()  # the codes that a row had, or that were announced
        self.follow(schema)

    def follow(self, schema: Schema) -> None:
        """Move to a schema that has all of the last one's categories and classes."""
        self.schema = schema
        for codes, feature in zip(self.codes, schema.features, strict=True):
            codes.follow(feature.labels)
        self.classes.follow(schema.class_labels)
        if more := 1 + len(schema.classes) - self.amounts.shape[1]:
            self.amounts = np.pad(self.amounts, ((0, 0), (0, more)))
        self.is_nominal = np.array([feature.is_nominal for feature in schema.features])
        # Category c of feature f stands at positions[first_position[f] + c] in the schema.
        self.positions = np.concatenate([*(codes.position_of for codes in self.codes), [0]])
        self.first_position = run_starts(np.array([len(c.code_at) for c in self.codes]))

    def add(self, data: Examples) -> list[int]:
        """Store rows of the current schema, and return the numbers of those that count."""
        blank = np.isnan(data.X)
        values = np.where(blank, BLANK, data.X)
        for feature in self.schema.nominal:
            known = ~blank[:, feature]
            positions = values[known, feature].astype(np.int64)
            values[known, feature] = self.codes[feature].code_at[positions]
        new = np.arange(len(self.y), len(self.y) + len(data))
        if (lacking := len(self.y) + len(data) - len(self.keys)) > 0:
            room = (0, max(lacking, len(self.y) // 2)), (0, 0)
            self.keys, self.amounts = np.pad(self.keys, room), np.pad(self.amounts, room)
        y = self.classes.code_at[data.y]
        self.keys.real[new], self.keys.imag[new] = np.arange(values.shape[1]), values
        self.amounts[new, 0] = 1
        self.amounts[new, 1 + y] = 1 if data.weights is None else data.weights
        self.values += values.tolist()
        self.y += y.tolist()
        self.has_values |= ~blank.all(axis=0)
        self.weighted |= has_weights(data)
        counting = slice(None) if data.weights is None else data.weights > 0
        self.known_classes.update(y[counting].tolist())
        return list(new[counting].tolist())

    def announce(self, labels: Iterable[str]) -> None:
        codes = self.classes
        self.known_classes.update(int(codes.code_at[codes.position[text]]) for text in labels)

    @property
    def training(self) -> Training:
        codes = enumerate(self.classes.code_at.tolist())
        absent = tuple(position for position, code in codes if code not in self.known_classes)
        return Training(self.weighted, absent_classes=absent)

    def forget(self) -> None:
        self.n_forgotten += len(self.y)
        self.keys, self.amounts = self.keys[:0].copy(), self.amounts[:0].copy()
        self.values, self.y = [], []
