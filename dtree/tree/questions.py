"""The tests a node can put to a row: one class per kind, each able to describe itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from dtree.arrays import Floats, Ints
from dtree.table.schema import Schema
from dtree.tree.conditions import Condition, OneOf, Range

# What can happen to a row, apart from taking branch 0, 1, 2...
NO_BRANCH = -1  # it stops here and gets this node's own prediction
BLEND = -2  # it takes every branch, weighted by their shares of the training rows
HEAVIEST = -3  # it takes the branch that most training rows took
OWN_WAY = -4  # only as a question's `blank`: its test gives a branch even to rows with blanks


class Question(ABC):
    """`feature` is the column tested, or the main one; `blank` is where a blank goes."""

    feature: int
    blank: int

    @property
    def features(self) -> tuple[int, ...]:
        """Every column the test reads."""
        return (self.feature,)

    @property
    @abstractmethod
    def n_branches(self) -> int: ...

    @abstractmethod
    def branches(self, X: Floats) -> Ints:
        """The branch each encoded row takes, or one of the outcomes above."""

    @abstractmethod
    def condition(self, branch: int) -> Condition: ...

    @abstractmethod
    def answer(self, branch: int, schema: Schema) -> str:
        """A branch's label under the title: "<= 2.45"."""

    def conclusion(self, branch: int) -> int | None:
        """The class that a RULE leaf on this branch gives, whichever its rows favour."""
        return None

    def title(self, schema: Schema) -> str:
        return schema.names[self.feature]

    def title_lines(self, schema: Schema) -> list[str]:
        """The title as the tree picture sets it: a long one is broken up."""
        return [self.title(schema)]

    def reading(self, row: Floats, schema: Schema) -> str:
        """What the test finds in an encoded row: "width is 2 and length is blank"."""
        *others, last = [
            f"{schema.names[i]} is {schema.features[i].format(row[i])}" for i in self.features
        ] or ["Nothing is asked"]
        return f"{', '.join(others)} and {last}" if others else last

    def summary(self, schema: Schema) -> str:
        """The split in a few words, without the title: "<= 2.45", "red | green, blue"."""
        shown = [self.answer(branch, schema) for branch in range(min(self.n_branches, 6))]
        hidden = self.n_branches - len(shown)
        return " | ".join(shown + [f"{hidden:,} more"] * (hidden > 0))


@dataclass(frozen=True)
class Threshold(Question):
    """value <= threshold goes to branch 0. An infinite threshold asks only "is it blank?"."""

    feature: int
    threshold: float
    blank: int = HEAVIEST

    @property
    def n_branches(self) -> int:
        return 2

    def branches(self, X: Floats) -> Ints:
        values = X[:, self.feature]
        return np.where(np.isnan(values), self.blank, values > self.threshold)

    def condition(self, branch: int) -> Range:
        low, high = (self.threshold, inf) if branch else (-inf, self.threshold)
        return Range(self.feature, low, high, or_blank=branch == self.blank)

    def summary(self, schema: Schema) -> str:
        return self.answer(0, schema)

    def answer(self, branch: int, schema: Schema) -> str:
        if self.threshold == inf:
            return "blank" if branch else "not blank"
        text = f"{'>' if branch else '<='} {schema.features[self.feature].format(self.threshold)}"
        return f"{text} or blank" if branch == self.blank else text


@dataclass(frozen=True)
class Categories(Question):
    """A branch per group of categories: two subsets for CART, one category each for ID3."""

    feature: int
    groups: tuple[tuple[int, ...], ...]
    blank: int = HEAVIEST

    @property
    def n_branches(self) -> int:
        return len(self.groups)

    @cached_property
    def branch_of(self) -> dict[int, int]:
        return {code: branch for branch, group in enumerate(self.groups) for code in group}

    def branches(self, X: Floats) -> Ints:
        values, position = np.unique(X[:, self.feature], return_inverse=True)
        found = [self.blank if np.isnan(v) else self.branch_of.get(v, NO_BRANCH) for v in values]
        return np.array(found, dtype=np.int64)[position]

    def condition(self, branch: int) -> OneOf:
        return OneOf(self.feature, self.groups[branch], or_blank=branch == self.blank)

    def answer(self, branch: int, schema: Schema) -> str:
        labels = schema.features[self.feature].labels
        text = ", ".join(labels[code] for code in self.groups[branch])
        if branch != self.blank:
            return text
        return f"{text} or blank" if self.groups[branch] else "blank"
