"""A fitted tree as a picture."""

from dtree.learners.single_tree import TreeEstimator
from dtree.plots.dot import tree_dot


def export_graphviz(model: TreeEstimator) -> str:
    """The whole tree in Graphviz's DOT language."""
    return tree_dot(model.tree)
