"""How a tree's nodes do on rows that it was not grown on."""

import numpy as np

from dtree.arrays import Floats, sum_by
from dtree.table.examples import Examples
from dtree.tree.route import Entries, descend
from dtree.tree.tree import Tree


def node_losses(tree: Tree, data: Examples) -> tuple[Floats, Floats]:
    """Per node: the loss if it answered for all rows that reach it, and for those that end there.

    The loss is the weight of the wrong rows, or the squared error.
    """

    def loss(entries: Entries) -> Floats:
        actual, predicted = data.y[entries.rows], tree.prediction[entries.nodes]
        errors = actual != predicted if tree.schema.classes else np.square(actual - predicted)
        return sum_by(entries.nodes, errors * entries.each_weight(), tree.n_nodes)

    as_leaf, ending_here = np.zeros((2, tree.n_nodes))
    for arrived, ended in descend(tree, data.X, Entries.of(data)):
        as_leaf += loss(arrived)
        ending_here += loss(ended)
    return as_leaf, ending_here
