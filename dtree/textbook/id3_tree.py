"""ID3: a branch for each value of the column that gains most information."""

from collections import Counter
from math import log2
from typing import Any

from dtree.textbook.table import Branches, Rows, by_category, features, first_best, majority, values


def id3(rows: Rows, target: str) -> Any:
    """Ask about the column of greatest gain, and do the same in each branch.

        H(S) = −Σ p log₂ p                   over the classes' shares p of the rows S
        Gain = H(S) − Σ |Sᵥ| / |S| × H(Sᵥ)   over the branches Sᵥ

    Scope: every value is a category, even a number, and no cell is blank. The tree is that of
    `ID3Classifier()`, with any columns of numbers named in its `categorical_features`.
    """
    return grow(rows, features(rows, target), target)


def grow(rows: Rows, columns: list[str], target: str) -> Any:
    # A column that was asked about higher up has one value here, so it drops out by itself.
    columns = [column for column in columns if len(values(rows, column)) > 1]
    if len(values(rows, target)) == 1 or not columns:
        return majority(rows, target)

    splits = {column: by_category(rows, column, values(rows, column)) for column in columns}
    gains = {column: gain(rows, branches, target) for column, branches in splits.items()}
    # Even a gain of 0 may win: XOR shows nothing until its second question.
    best = first_best(gains, slack=1e-9 * entropy(rows, target))
    return {best: {value: grow(part, columns, target) for value, part in splits[best].items()}}


def entropy(rows: Rows, target: str) -> float:
    counts = Counter(row[target] for row in rows)
    shares = [count / len(rows) for count in counts.values()]
    return sum(-p * log2(p) for p in shares)


def gain(rows: Rows, branches: Branches, target: str) -> float:
    after = sum(len(part) / len(rows) * entropy(part, target) for part in branches.values())
    return entropy(rows, target) - after
