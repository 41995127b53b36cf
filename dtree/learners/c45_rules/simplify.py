"""Steps 1 and 2: a rule for each leaf, stripped of the conditions that do not help it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtree.arrays import TIE, Floats, divide
from dtree.prune.pessimistic import estimated_errors
from dtree.table.examples import Examples
from dtree.tree.clauses import Clause, holds
from dtree.tree.tree import Tree


class Coverage(NamedTuple):
    """The training rows that a rule covers, those of another class, and its pessimistic rate."""

    rows: float
    errors: float
    rate: float


class Round(NamedTuple):
    """A rule, how it would do without each of its conditions, and the one dropped, if any."""

    clauses: tuple[Clause, ...]
    coverage: Coverage
    without: Floats  # (conditions, 3): a Coverage for each
    dropped: int | None


@dataclass(frozen=True, eq=False)
class Draft:
    """One leaf's rule, before and after simplification."""

    label: int
    source: tuple[Clause, ...]
    source_coverage: Coverage
    clauses: tuple[Clause, ...]
    coverage: Coverage

    @classmethod
    def of(
        cls, source: tuple[Clause, ...], label: int, data: Examples, confidence: float
    ) -> "Draft":
        first, *later = rounds(source, label, data, confidence)
        last = later[-1] if later else first
        return cls(label, source, first.coverage, last.clauses, last.coverage)


def leaf_paths(tree: Tree) -> Iterator[tuple[tuple[Clause, ...], int]]:
    """The conditions down to each leaf that holds at least a row, and the leaf's class."""
    paths: dict[int, tuple[Clause, ...]] = {-1: ()}
    for node in tree.walk():
        path, condition = paths[int(tree.parent[node.id])], node.condition
        paths[node.id] = (*path, condition) if isinstance(condition, Clause) else path
        if node.is_leaf and node.weight >= 1 - TIE:
            yield paths[node.id], int(tree.prediction[node.id])


def rounds(
    source: tuple[Clause, ...], label: int, data: Examples, confidence: float
) -> Iterator[Round]:
    """Drop conditions one by one, for as long as dropping some condition does no harm."""
    weights = data.each_weight()
    wrong = weights * (data.y != label)
    fails = [~holds(clause, data.X) for clause in source]
    # Dropping a condition adds just the rows that fail it alone. For such a row, the sum of the
    # failed conditions' numbers names the one; for a row that the rule covers, it is 0.
    n_failed, culprit = np.zeros((2, len(data)), dtype=np.int32)
    for number, failed in enumerate(fails, 1):
        n_failed += failed
        culprit += failed * np.int32(number)
    numbers = list(range(1, len(source) + 1))
    while True:
        near = np.flatnonzero(n_failed <= 1)
        rows, errors = (
            np.bincount(culprit[near], amounts[near], len(source) + 1)[[0, *numbers]].astype(float)
            for amounts in (weights, wrong)
        )
        rows[1:] += rows[0]
        errors[1:] += errors[0]
        observed = divide(errors, rows) + (rows == 0)
        rate = divide(estimated_errors(rows, errors, confidence), rows) + (rows == 0)
        harmless = (rate[1:] <= rate[0] + TIE) | (observed[1:] <= observed[0] + TIE)
        dropped = None
        if harmless.any():
            dropped = int(np.flatnonzero(rate[1:] <= rate[1:].min() + TIE)[-1])
        table = np.column_stack([rows, errors, rate])
        clauses = tuple(source[number - 1] for number in numbers)
        yield Round(clauses, Coverage(*table[0].tolist()), table[1:], dropped)
        if dropped is None:
            return
        number = numbers.pop(dropped)
        n_failed -= fails[number - 1]
        culprit -= fails[number - 1] * np.int32(number)
