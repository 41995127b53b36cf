"""A node's best test, from its counts alone. Ties follow the rules of `grow.search`."""

from typing import Literal, NamedTuple

import numpy as np

from dtree.arrays import TIE, Bools, Floats
from dtree.criteria.entropy import Entropy, x_log_x
from dtree.grow.midpoint import threshold_between
from dtree.learners.incremental.counts import Counts
from dtree.learners.incremental.rows import BLANK, Rows

ENTROPY = Entropy()


class Test(NamedTuple):
    """A question in the codes of `Rows`."""

    feature: int
    kind: Literal["each value", "equals", "at most"] = "each value"
    value: float = 0.0

    def branch(self, value: float) -> float:
        """BLANK for a row that stays at the node."""
        if value == BLANK or self.kind == "each value":
            return value
        return value != self.value if self.kind == "equals" else value > self.value


class Best(NamedTuple):
    test: Test
    gain: float
    score: float


class _Known(NamedTuple):
    """The counts with the blanks set aside."""

    is_value: Bools  # (keys,)
    table: Floats  # (classes, keys)
    totals: Floats  # (classes, features)
    varies: Bools  # (features,) has two values or more
    weight: float  # of the node, blanks included
    tolerance: float

    @classmethod
    def of(cls, counts: Counts) -> "_Known":
        is_value, starts, classes = counts.keys.imag < BLANK, counts.starts[:-1], counts.amounts[1:]
        table, weight = counts.table[1:] * is_value, float(classes.sum())
        varies = np.add.reduceat(is_value, starts, dtype=np.int64) > 1
        tolerance = -TIE * float(x_log_x(classes / weight).sum())
        totals = np.add.reduceat(table, starts, axis=1)
        return cls(is_value, table, totals, varies, weight, tolerance)


def best_multiway(counts: Counts) -> Best | None:
    """ID3's choice: the leftmost feature of greatest gain."""
    known = _Known.of(counts)
    if not known.varies.any():
        return None
    after = np.add.reduceat(ENTROPY.loss(known.table), counts.starts[:-1])
    gains = (ENTROPY.loss(known.totals) - after) / known.weight
    gains[gains <= known.tolerance] = 0
    gains[~known.varies] = -np.inf
    feature = int((gains >= gains.max() - known.tolerance).argmax())
    return Best(Test(feature), float(gains[feature]), float(gains[feature]))


def best_binary(counts: Counts, store: Rows) -> Best | None:
    """ITI's choice: each feature's test of greatest gain, and of those the best gain ratio.

    As in C4.5, a gain below the average is passed over, or tests that peel off one row would win.
    """
    known = _Known.of(counts)
    if not known.varies.any():
        return None
    starts, sizes, n_keys = counts.starts[:-1], np.diff(counts.starts), len(counts.keys)
    is_nominal = store.is_nominal.repeat(sizes)
    left, allowed = known.table, known.is_value & known.varies.repeat(sizes)
    if store.schema.numeric:  # a cut comes after a value, and before another of the same feature
        left, has_next = left.copy(), np.append(known.is_value[1:], False)
        has_next[counts.starts[1:] - 1] = False
        allowed &= is_nominal | has_next
        for feature in store.schema.numeric:
            run = left[:, starts[feature] : counts.starts[feature + 1]]
            run.cumsum(axis=1, out=run)
    right = np.maximum(known.totals.repeat(sizes, axis=1) - left, 0)
    removed = ENTROPY.loss(known.totals).repeat(sizes) - ENTROPY.loss(left) - ENTROPY.loss(right)
    each = np.where(allowed, removed / known.weight, -np.inf)
    gains = np.maximum.reduceat(each, starts)

    # Within a feature, the lowest threshold or the schema's first category wins a tie.
    tied = (allowed & (each >= gains.repeat(sizes) - known.tolerance)).nonzero()[0]
    owner = counts.keys.real[tied].astype(np.int64)
    code = np.where(is_nominal[tied], counts.keys.imag[tied], 0).astype(np.int64)
    position = store.positions[store.first_position[owner] + code] * is_nominal[tied]
    features = known.varies.nonzero()[0]
    keys = np.minimum.reduceat(position * n_keys + tied, owner.searchsorted(features)) % n_keys

    gains = gains[features]
    gains[gains <= known.tolerance] = 0
    shares = np.array([left[:, keys].sum(axis=0), right[:, keys].sum(axis=0)]) / known.weight
    blanks = np.maximum(1 - shares.sum(axis=0), 0)
    ratios = gains / np.maximum(0 - x_log_x(shares).sum(axis=0) - x_log_x(blanks), 1e-300)
    running = np.where(gains >= gains.sum() / len(gains) - known.tolerance, ratios, -np.inf)
    winner = (running >= running.max() - TIE * ratios.max()).argmax()
    test = _test_at(counts, int(keys[winner]), store)
    return Best(test, float(gains[winner]), float(ratios[winner]))


def _test_at(counts: Counts, key: int, store: Rows) -> Test:
    feature, value = int(counts.keys[key].real), float(counts.keys[key].imag)
    if (kind := store.schema.features[feature].kind) == "category":
        return Test(feature, "equals", value)
    above = float(counts.keys[key + 1].imag)
    return Test(feature, "at most", threshold_between(value, above, kind == "date"))
