"""A table as a list of dicts, and the ways to divide it."""

from collections import Counter
from math import isfinite
from numbers import Real
from typing import Any, TypeVar

from dtree.errors import DataError

Rows = list[dict[str, Any]]
Branches = dict[Any, Rows]  # the rows that give each answer to a question
T = TypeVar("T")


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_text(value: Any) -> str:
    return str(value).removesuffix(".0") if is_number(value) else str(value)


def values(rows: Rows, column: str) -> list[Any]:
    return sorted({row[column] for row in rows})


def majority(rows: Rows, target: str) -> Any:
    counts = Counter(row[target] for row in rows)
    return max(sorted(counts), key=lambda name: counts[name])


def first_best(scores: dict[T, float], slack: float) -> T:
    """Equal scores can differ in their last digits, so those within `slack` are a tie."""
    best = max(scores.values())
    return next(choice for choice, score in scores.items() if score >= best - slack)


def by_category(rows: Rows, column: str, categories: list[Any]) -> Branches:
    return {value: [row for row in rows if row[column] == value] for value in categories}


def by_threshold(rows: Rows, column: str, threshold: float) -> Branches:
    return {
        f"<= {as_text(threshold)}": [row for row in rows if row[column] <= threshold],
        f"> {as_text(threshold)}": [row for row in rows if row[column] > threshold],
    }


def by_group(rows: Rows, column: str, right: list[Any]) -> Branches:
    """Two branches, each named for its categories."""
    branches: Branches = {}
    for side in (False, True):
        part = [row for row in rows if (row[column] in right) == side]
        group = values(part, column)
        name = group[0] if len(group) == 1 else ", ".join(group)
        # The category "a, b" and the group of a and b read alike.
        branches[f"{name} (2)" if name in branches else name] = part
    return branches


def midpoint(low: float, high: float) -> float:
    """Halfway, written with six digits, or as many more as keep it close to halfway."""
    exact = low / 2 + high / 2
    short = (float(f"{exact:.{digits}g}") for digits in range(6, 18))
    return next((x for x in short if abs(x - exact) <= high / 100 - low / 100 and x < high), low)


def features(rows: Rows, target: str) -> list[str]:
    """The columns other than the target. Raises DataError for a table outside the scope."""
    if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)):
        raise DataError('The rows must be a list of one or more dicts: frame.to_dict("records").')
    columns = list(dict.fromkeys(column for row in rows for column in row))
    if target not in columns:
        raise DataError(f"The rows have no column {target!r}.")
    for column in columns:
        for number, row in enumerate(rows, 1):
            cell: Any = row.get(column)
            if not (isinstance(cell, str | bool) or (is_number(cell) and isfinite(cell))):
                raise DataError(
                    f"Row {number} has {cell!r} for {column!r}. The textbook algorithms take only "
                    "text, booleans and finite numbers; the estimators take blanks and dates too."
                )
        if len({(isinstance(row[column], str), is_number(row[column])) for row in rows}) > 1:
            raise DataError(f"The column {column!r} mixes text, booleans or numbers.")
    return [column for column in columns if column != target]
