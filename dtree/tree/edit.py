"""New trees from old ones."""

from dataclasses import replace

import numpy as np

from dtree.arrays import Ints, run_ranges
from dtree.tree.splits import Splits
from dtree.tree.tree import Tree


def reachable(first_child: Ints, n_branches: Ints) -> Ints:
    """The nodes that can be reached from node 0, in breadth-first order."""
    levels = [np.zeros(1, dtype=np.int64)]
    while len(levels[-1]):
        levels.append(run_ranges(first_child[levels[-1]], n_branches[levels[-1]]))
    return np.concatenate(levels)


def cut(tree: Tree, reasons: Ints) -> Tree:
    """Make a leaf of each node that is given a (non-zero) Reason, dropping what hung below."""
    if not reasons.any():
        return tree
    kept = reachable(tree.first_child, tree.splits.n_branches * (reasons == 0))
    splits, reasons = tree.splits.take(kept), reasons[kept]
    new_leaves = reasons.nonzero()[0]
    splits.put(new_leaves, Splits.leaves(len(new_leaves)))
    reason = np.where(reasons, reasons, tree.reason[kept])
    return replace(tree, splits=splits, stats=tree.stats.take(kept), reason=reason)
