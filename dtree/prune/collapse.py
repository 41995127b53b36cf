"""C4.5's first step, made even when pruning is off: drop branches that correct no row."""

import numpy as np

from dtree.tree.edit import cut
from dtree.tree.reasons import Reason
from dtree.tree.tree import Tree

_SLACK = 1e-3


def collapse(tree: Tree) -> Tree:
    errors = tree.stats.weight - tree.stats.value.max(axis=1)
    useless = ~tree.is_leaf & (tree.sum_leaves(errors) >= errors - _SLACK)
    return cut(tree, np.where(useless, Reason.COLLAPSED.value, 0))
