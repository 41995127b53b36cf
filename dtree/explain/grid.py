"""A Plane sampled on a fine grid, for models whose regions are not upright boxes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dtree.arrays import Array, Bools, Floats, Ints
from dtree.explain.axis import Axis
from dtree.explain.plane import Plane

STEPS = 160


@dataclass(frozen=True, eq=False)
class Grid:
    across: Floats  # the cells' edges, as places
    up: Floats
    X: Floats  # an encoded row for the middle of each cell, line by line from the bottom

    @classmethod
    def of(cls, plane: Plane, steps: int = STEPS) -> Self:
        across, x = _cells(plane.sides[0], steps)
        up, y = _cells(plane.sides[1], steps)
        if len(plane.axes) == 1:
            up, y = up[[0, -1]], y[:1]
        X = np.empty((len(x) * len(y), len(plane.schema.features)))
        X[:, list(plane.held)] = list(plane.held.values())
        for feature, values in zip(plane.axes, np.meshgrid(x, y), strict=False):
            X[:, feature] = values.ravel()
        return cls(across, up, X)

    def runs(self, values: Array) -> tuple[Floats, Ints]:
        """Neighbours on a line that have the same value as one box, and each box's first cell."""
        width = len(self.across) - 1
        begins = np.ones(len(values), dtype=bool)
        begins[1:] = values[1:] != values[:-1]
        begins[::width] = True
        first = np.flatnonzero(begins)
        line, left = np.divmod(first, width)
        right = left + np.diff(first, append=len(values))
        edges = [self.across[left], self.across[right], self.up[line], self.up[line + 1]]
        return np.column_stack(edges).reshape(-1, 2, 2), first

    def outline(self, inside: Bools) -> Floats:
        """The border of the marked cells, as boxes of no width or no height."""
        marks = inside.reshape(len(self.up) - 1, -1)
        line, edge = np.nonzero(np.diff(marks, axis=1, prepend=False, append=False))
        upright = [self.across[edge], self.across[edge], self.up[line], self.up[line + 1]]
        edge, column = np.nonzero(np.diff(marks, axis=0, prepend=False, append=False))
        level = [self.across[column], self.across[column + 1], self.up[edge], self.up[edge]]
        return np.concatenate([np.column_stack(upright), np.column_stack(level)]).reshape(-1, 2, 2)


def _cells(side: Axis, steps: int) -> tuple[Floats, Floats]:
    """The cells' edges along one side, and the encoded value that each cell stands for."""
    count = round(side.high - side.low) if side.is_banded else steps
    edges = np.linspace(side.low, side.high, count + 1)
    if side.is_nominal:
        return edges, np.array(side.codes or [np.nan], dtype=np.float64)
    with np.errstate(over="ignore"):  # the margin beyond 1e308
        return edges, np.nan_to_num((edges[:-1] + edges[1:]) / 2 * side.unit)
