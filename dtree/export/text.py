"""A fitted tree as indented text."""

from dtree.learners.single_tree import TreeEstimator
from dtree.plots.text import format_size, format_weight, one_line
from dtree.tree.tree import Node


def export_text(model: TreeEstimator) -> str:
    """A line per branch. A leaf's line ends in its prediction and its training rows.

    outlook = sunny
    |   humidity = high: no (3 rows)
    """
    tree, lines = model.tree, []
    for node in tree.walk():
        parts = [node.condition.describe(tree.schema)] if node.condition else []
        if node.is_leaf:
            parts.append(_outcome(node))
        if parts:
            lines.append("|   " * (node.depth - 1) + one_line(": ".join(parts)))
    return "\n".join(lines) + "\n"


def _outcome(leaf: Node) -> str:
    tree, size = leaf.tree, format_size(leaf.weight, leaf.n_rows)
    if tree.schema.classes:
        wrong = leaf.counts.sum() - leaf.counts[tree.prediction[leaf.id]]
        size += f", {format_weight(wrong)} wrong" if wrong > 0 else ""
    return f"{leaf.label} ({size})"
