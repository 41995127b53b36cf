"""CART: the two-way question that leaves least impurity."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import mean
from typing import Any

from dtree.errors import DataError
from dtree.textbook import table
from dtree.textbook.table import Branches, Rows

Impurity = Callable[[Rows, str], float]


def cart(rows: Rows, target: str, max_depth: int | None = None, regression: bool = False) -> Any:
    """Try every way to divide the rows in two by one column, take the best, and go on in each half.

        Gini(S) = 1 − Σ p²                   over the classes' shares p of the rows S
        Var(S)  = Σ (y − mean y)² / |S|      in its place, for regression
        Gain    = Gini(S) − Σ |Sᵥ| / |S| × Gini(Sᵥ)   over the two branches Sᵥ

    Scope: numbers, and up to 12 categories in a column, with no blank and no pruning. The tree is
    that of `CARTClassifier(max_depth=max_depth)`, or `CARTRegressor` with `regression`, except
    that where two groupings of one column's categories tie, the estimator may take the other.
    """
    columns = table.features(rows, target)
    if regression and not table.is_number(rows[0][target]):
        raise DataError(f"Regression needs numbers in {target!r}.")
    impurity = variance if regression else gini

    def grow(rows: Rows, depth: int) -> Any:
        is_done = depth == max_depth or len(table.values(rows, target)) == 1
        splits = [] if is_done else [(c, split) for c in columns for split in divisions(rows, c)]
        if not splits:
            return mean(row[target] for row in rows) if regression else table.majority(rows, target)
        gains = {i: gain(rows, split, target, impurity) for i, (_, split) in enumerate(splits)}
        column, branches = splits[table.first_best(gains, slack=1e-9 * impurity(rows, target))]
        return {column: {answer: grow(part, depth + 1) for answer, part in branches.items()}}

    return grow(rows, depth=0)


def gini(rows: Rows, target: str) -> float:
    counts = Counter(row[target] for row in rows)
    return 1 - sum((count / len(rows)) ** 2 for count in counts.values())


def variance(rows: Rows, target: str) -> float:
    centre = sum(row[target] for row in rows) / len(rows)
    return float(sum((row[target] - centre) ** 2 for row in rows) / len(rows))


def gain(rows: Rows, branches: Branches, target: str, impurity: Impurity) -> float:
    after = sum(len(part) / len(rows) * impurity(part, target) for part in branches.values())
    return impurity(rows, target) - after


def divisions(rows: Rows, column: str) -> Iterator[Branches]:
    """A threshold between each two neighbouring numbers, or each grouping of the categories."""
    values = table.values(rows, column)
    if table.is_number(values[0]):
        for low, high in pairwise(values):
            yield table.by_threshold(rows, column, table.midpoint(low, high))
    elif len(values) > 12:
        raise DataError(f"{column!r} has over 12 categories: too many to try every grouping.")
    else:
        for bits in range(2, 2 ** len(values), 2):  # even, so the first category stays left
            right = [value for i, value in enumerate(values) if bits >> i & 1]
            yield table.by_group(rows, column, right)
