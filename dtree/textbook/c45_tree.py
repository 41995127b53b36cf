"""C4.5: ID3 with thresholds, the gain ratio and pruning."""

from itertools import pairwise
from math import log2
from statistics import mean
from typing import Any

from dtree.textbook import table
from dtree.textbook.c45_pruning import Node, as_dict, prune, training_errors
from dtree.textbook.id3_tree import gain
from dtree.textbook.table import Branches, Rows

MIN_ROWS = 2  # in at least two branches
SLACK = 1e-6  # scores this close are equal


def c45(rows: Rows, target: str, pruned: bool = True) -> Any:
    """Of the columns with at least average gain, ask about that of greatest gain ratio; then prune.

        Gain      = ID3's, less log₂(allowed thresholds) / |S| for a column of numbers
        SplitInfo = −Σ |Sᵥ| / |S| × log₂(|Sᵥ| / |S|)   over the branches Sᵥ of the rows S
        GainRatio = Gain / SplitInfo

    Scope: categories, and numbers that differ by more than 0.00001 or not at all, with no blank.
    The tree is that of `C45Classifier()`, or of `C45Classifier(pruning=None)` if not `pruned`.
    """
    known = {column: table.values(rows, column) for column in table.features(rows, target)}
    n_classes = len(table.values(rows, target))
    # A column like an ID gains much by luck, so it stays out of the average.
    usual = [c for c in known if table.is_number(known[c][0]) or len(known[c]) < 0.3 * len(rows)]

    def grow(rows: Rows) -> Node | None:
        nodes, gains = {}, {}
        for column, values in known.items():
            if found := best_question(rows, column, values, target, n_classes):
                nodes[column], gains[column] = found
        averaged = [gains[column] for column in usual or known if column in gains]
        if not averaged:
            return None
        good = [column for column in gains if gains[column] >= mean(averaged) - 0.001]
        ratios = {c: gain_ratio(rows, nodes[c].divide(rows), gains[c]) for c in good}
        if max(ratios.values()) <= SLACK:
            return None
        node = nodes[table.first_best(ratios, SLACK)]
        node.children = {answer: grow(part) for answer, part in node.divide(rows).items()}
        helps = training_errors(node, rows, target) < training_errors(None, rows, target)
        return node if helps else None

    tree = grow(rows)
    return as_dict(prune(tree, rows, target) if pruned else tree, rows, target)


def best_question(
    rows: Rows, column: str, values: list[Any], target: str, n_classes: int
) -> tuple[Node, float] | None:
    """The column's question and its gain, if it has one. `values` are the whole table's."""
    if not table.is_number(values[0]):
        branches = table.by_category(rows, column, values)
        is_allowed = sum(len(part) >= MIN_ROWS for part in branches.values()) >= 2
        return (
            (Node(column, categories=values), gain(rows, branches, target)) if is_allowed else None
        )

    least = max(MIN_ROWS, min(len(rows) / (10 * n_classes), 25))
    gains = {}
    for low, high in pairwise(table.values(rows, column)):
        branches = table.by_threshold(rows, column, low)
        if min(map(len, branches.values())) >= least:
            gains[low, high] = gain(rows, branches, target)
    if not gains:
        return None
    low, high = table.first_best(gains, SLACK)
    net_gain = gains[low, high] - penalty(rows, len(gains))
    # The threshold is a number from the table: the greatest that is not above the midpoint.
    threshold = max(value for value in values if value - low <= (high - low) * (0.5 + SLACK))
    return (Node(column, threshold=threshold), net_gain) if net_gain > SLACK else None


def penalty(rows: Rows, n_thresholds: int) -> float:
    return log2(n_thresholds) / len(rows)


def gain_ratio(rows: Rows, branches: Branches, gain: float) -> float:
    shares = [len(part) / len(rows) for part in branches.values() if part]
    split_information = sum(-share * log2(share) for share in shares)
    return gain / split_information
