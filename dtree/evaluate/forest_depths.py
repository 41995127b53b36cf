"""A forest's answers at every max depth, from one walk down each member."""

import numpy as np

from dtree.arrays import Array, Floats
from dtree.learners.forest import Forest
from dtree.tree.route import Entries, decide, descend

_CELLS = 200_000  # rows times classes handled at once, for each depth


def predictions_at(forest: Forest, X: Floats, depths: list[int]) -> Array:
    """(depths, rows). The members must be plain trees, cut by depth alone."""
    n_parts = 1 + len(X) * forest.tree.output.shape[1] // _CELLS
    return np.hstack([_predictions_at(forest, part, depths) for part in np.array_split(X, n_parts)])


def _predictions_at(forest: Forest, X: Floats, depths: list[int]) -> Array:
    """A step down changes a row's output by the difference between child and parent."""
    trees = [member.tree for member in forest.estimators_]
    changes = np.zeros((max(depths) + 1, trees[0].output.shape[1], len(X)))
    for tree in trees:
        steps = tree.output - tree.output[tree.parent] * (tree.parent >= 0)[:, None]
        levels = descend(tree, X, Entries.at_root(len(X)))
        for at_depth, (arrived, _) in zip(changes, levels, strict=False):
            for change, step in zip(at_depth, steps.T, strict=True):
                weights = step[arrived.nodes] * arrived.each_weight()
                change += np.bincount(arrived.rows, weights, len(X))
    outputs = changes.cumsum(axis=0)[depths] / len(trees)
    return np.array([decide(forest.tree, at_depth.T) for at_depth in outputs])


def leaves_at(forest: Forest, depth: int) -> int:
    trees = (member.tree for member in forest.estimators_)
    return sum(int(((t.depth == depth) | (t.is_leaf & (t.depth < depth))).sum()) for t in trees)
