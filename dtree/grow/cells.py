"""Nominal columns, counted: one cell per category present at a node."""

from dataclasses import dataclass

import numpy as np

from dtree.arrays import Columns, Ints, run_starts, sum_by
from dtree.criteria.base import Sums
from dtree.grow.level import Level
from dtree.tree.splits import cells as look_up

BLANK = -1  # the code of the cell that holds a node's blanks


@dataclass(frozen=True, eq=False)
class Cells(Columns):
    """In order of group, which is feature slot * nodes + node, then of category; blanks last."""

    group: Ints
    code: Ints
    n_rows: Ints


def find_cells(level: Level, features: Ints) -> tuple[Cells, Ints]:
    """The cells of these features, and each entry's cell: (features, entries)."""
    data, n_nodes = level.data, len(level.sizes)
    widths = np.array([len(data.schema.features[f].categories) + 1 for f in features])
    values = look_up(data.X, level.entries.rows, features[:, None])
    codes = np.fmin(values, widths[:, None] - 1).astype(np.int64)  # blanks take the extra code
    offsets = run_starts(widths * n_nodes)
    keys = offsets[:, None] + widths[:, None] * level.entries.nodes + codes
    if widths.sum() * n_nodes <= 8 * keys.size + 1000:
        counts = np.bincount(keys.ravel())
        present = counts.nonzero()[0]
        cell, n_rows = ((counts > 0).cumsum() - 1).take(keys), counts[present]
    else:  # so many categories that nearly all possible cells are empty
        present, cell, n_rows = np.unique(keys, return_inverse=True, return_counts=True)
    slot = offsets.searchsorted(present, side="right") - 1
    node, code = np.divmod(present - offsets[slot], widths[slot])
    code[code == widths[slot] - 1] = BLANK
    return Cells(slot * n_nodes + node, code, n_rows), cell


def pool(sums: Sums, group: Ints, n_groups: int) -> Sums:
    """The sums of cells added up by group."""
    return np.stack([sum_by(group, row, n_groups) for row in sums])
