"""C4.5's second half: a tree that rows can be sent down again, and its pessimistic pruning."""

from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import Any

from dtree.textbook.table import Branches, Rows, by_category, by_threshold, majority

CONFIDENCE = 0.25


@dataclass
class Node:
    """A question. A leaf is None: its answer is the majority of whichever rows reach it."""

    column: str
    categories: list[Any] | None = None
    threshold: float = 0
    children: dict[Any, "Node | None"] = field(default_factory=dict)

    def divide(self, rows: Rows) -> Branches:
        if self.categories:
            return by_category(rows, self.column, self.categories)
        return by_threshold(rows, self.column, self.threshold)


def prune(node: Node | None, rows: Rows, target: str) -> Node | None:
    """Children first, put a leaf or the largest branch in a node's place if that is as good."""
    if node is None:
        return None
    branches = node.divide(rows)
    node.children = {a: prune(node.children[a], part, target) for a, part in branches.items()}
    largest = node.children[max(reversed(branches), key=lambda answer: len(branches[answer]))]
    as_leaf, as_largest, as_it_is = (
        sum(estimated_errors(len(leaf), errors(leaf, target)) for leaf in leaves(tree, rows))
        for tree in (None, largest, node)
    )
    if as_leaf <= min(as_largest, as_it_is) + 0.1:
        return None
    return prune(largest, rows, target) if as_largest <= as_it_is + 0.1 else node


def estimated_errors(n: int, wrong: int) -> float:
    """The upper confidence limit on the errors of a leaf that gets `wrong` of its n rows wrong."""
    if wrong == 0:
        return float(n * (1 - CONFIDENCE ** (1 / n)))
    rate, z = (wrong + 0.5) / n, NormalDist().inv_cdf(1 - CONFIDENCE)
    spread = z * sqrt(rate * (1 - rate) / n + z**2 / (4 * n**2))
    return n * (rate + z**2 / (2 * n) + spread) / (1 + z**2 / n)


def leaves(node: Node | None, rows: Rows) -> list[Rows]:
    """The rows at each leaf that any reach."""
    if node is None:
        return [rows] if rows else []
    return [
        leaf for a, part in node.divide(rows).items() for leaf in leaves(node.children[a], part)
    ]


def errors(rows: Rows, target: str) -> int:
    answer = majority(rows, target)
    return sum(row[target] != answer for row in rows)


def training_errors(node: Node | None, rows: Rows, target: str) -> int:
    return sum(errors(leaf, target) for leaf in leaves(node, rows))


def as_dict(node: Node | None, rows: Rows, target: str) -> Any:
    if node is None:
        return majority(rows, target)
    # A branch that no row takes answers as its parent would.
    parts = node.divide(rows).items()
    return {node.column: {a: as_dict(node.children[a], part or rows, target) for a, part in parts}}
