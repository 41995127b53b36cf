"""Reduced-error pruning: keep a branch only if it helps on validation rows."""

from dtree.arrays import TIE
from dtree.prune.base import Job, Pruner, cheapest_subtree
from dtree.prune.held_out import node_losses
from dtree.tree.edit import cut
from dtree.tree.reasons import Reason
from dtree.tree.tree import Tree


def prune(tree: Tree, job: Job) -> Tree:
    assert job.validation is not None
    as_leaf, ending_here = node_losses(tree, job.validation)
    marked = cheapest_subtree(tree, as_leaf, TIE * as_leaf, ending_here, job.log)
    return cut(tree, marked * Reason.REDUCED_ERROR.value)


REDUCED_ERROR = Pruner(
    "reduced_error",
    "Reduced-error",
    "Grow on part of the training rows, then cut every branch that does not help on the rest.",
    prune,
    Reason.REDUCED_ERROR,
    knobs=("validation_fraction",),
    needs_validation=True,
)
