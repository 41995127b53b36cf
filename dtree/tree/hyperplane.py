"""A test of a weighted sum of columns, which cuts their space at a slant."""

from dataclasses import dataclass

import numpy as np

from dtree.arrays import Floats, Ints
from dtree.table.schema import Schema, label
from dtree.tree.conditions import Condition
from dtree.tree.questions import HEAVIEST, Question
from dtree.tree.worded import Worded

Terms = tuple[tuple[int, float], ...]  # (feature, coefficient)


def weighted_sum(terms: Terms, X: Floats) -> Floats:
    """Added from left to right, as exported code adds them, so that both round alike."""
    total = np.zeros(len(X))
    with np.errstate(over="ignore", invalid="ignore"):
        for feature, coefficient in terms:
            total += coefficient * X[:, feature]
    return total


@dataclass(frozen=True)
class Hyperplane(Question):
    """sum <= threshold goes to branch 0. A blank in any of the columns makes the sum blank."""

    feature: int
    terms: Terms
    threshold: float
    blank: int = HEAVIEST

    @property
    def features(self) -> tuple[int, ...]:
        return tuple(feature for feature, _ in self.terms)

    @property
    def n_branches(self) -> int:
        return 2

    def branches(self, X: Floats) -> Ints:
        sums = weighted_sum(self.terms, X)
        return np.where(np.isnan(sums), self.blank, sums > self.threshold)

    def condition(self, branch: int) -> Condition:
        return Worded(self, branch)

    def title(self, schema: Schema) -> str:
        return " ".join(self.title_lines(schema))

    def title_lines(self, schema: Schema) -> list[str]:
        lines = []
        for feature, coefficient in self.terms:
            factor = "" if abs(coefficient) == 1 else f"{label(abs(coefficient))} × "
            lines.append(f"{'−' if coefficient < 0 else '+'} {factor}{schema.names[feature]}")
        return [lines[0].removeprefix("+ "), *lines[1:]]

    def summary(self, schema: Schema) -> str:
        return " ".join([*self.title_lines(schema)[1:], self.answer(0, schema)])

    def answer(self, branch: int, schema: Schema) -> str:
        text = f"{'>' if branch else '<='} {label(self.threshold)}"
        return f"{text} or blank" if branch == self.blank else text

    def reading(self, row: Floats, schema: Schema) -> str:
        total, values = weighted_sum(self.terms, row[None, :])[0], super().reading(row, schema)
        if np.isnan(total):
            return values
        return f"{values}, which makes {self.title(schema)} = {total:z.8g}"
