"""Spoiling some labels on purpose, to see which trees are fooled."""

from dataclasses import replace

import numpy as np

from dtree.arrays import Ints
from dtree.table.examples import Examples


def noisy_rows(n_rows: int, share: float, seed: int) -> Ints:
    """The rows to spoil. Those of a smaller share are among those of a larger one."""
    return np.random.default_rng([seed, 1]).permutation(n_rows)[: round(share * n_rows)]


def with_label_noise(data: Examples, share: float, seed: int) -> Examples:
    """Give a share of the rows another class or, for regression, another row's value.

    Every row's wrong label is drawn beforehand, so it stays the same as the share rises.
    """
    n_choices = len(data.schema.classes) or len(data)
    if not share or n_choices < 2:
        return data
    shift = np.random.default_rng([seed, 2]).integers(1, n_choices, len(data))
    if data.schema.classes:
        wrong = (data.y + shift) % n_choices
    else:
        wrong = data.y[(np.arange(len(data)) + shift) % n_choices]
    y, rows = data.y.copy(), noisy_rows(len(data), share, seed)
    y[rows] = wrong[rows]
    return replace(data, y=y)
