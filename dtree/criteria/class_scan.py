"""A threshold scan whose cost does not grow with the number of classes."""

from collections.abc import Callable

import numpy as np

from dtree.arrays import Array, Bools, Floats, Ints, RunningSum, run_ranges, run_starts
from dtree.criteria.base import Groups, Scan

MANY_CLASSES = 12  # from here on it beats a running count per class


def many_class_scan(
    groups: Groups, term: Callable[[Array], Floats], loss: Callable[[Array, Floats], Floats]
) -> Scan:
    """For a criterion whose weighted impurity is loss(weight, sum over classes of term(count)).

    A row that crosses the cut changes only its own class's term. So group each node's entries
    by class, take those changes, put them back in column order and add them up.
    """
    family = groups.entries.nodes * len(groups.data.schema.classes) + groups.y
    family_sizes = np.unique(family, return_counts=True)[1]
    family_ends = run_starts(family_sizes) + family_sizes - 1
    node_weight = groups.spread(groups.stats.weight)
    shares = groups.entries.each_weight() / node_weight  # in these units gains need no scaling
    in_order = np.arange(len(family))
    place = run_ranges(0, groups.sizes)

    def one_column(order: Ints, n_known: Ints | None) -> Floats:
        share = shares.take(order)
        if n_known is not None:
            share *= place < groups.spread(n_known)
        by_class = np.sort(family.take(order) * len(order) + in_order) % len(order)
        own = RunningSum(share[by_class], run_starts(family_sizes), family_sizes)
        after = own(in_order)
        before = after - own.integers * own.unit
        total = after[family_ends].repeat(family_sizes)
        joins, leaves = np.empty(len(order)), np.empty(len(order))
        joins[by_class] = term(after) - term(before)
        leaves[by_class] = term(total - before) - term(total - after)
        weight, left, gone = (groups.running(v)(in_order) for v in (share, joins, leaves))
        all_weight, all_terms = (groups.spread(groups.at_last(v)) for v in (weight, gone))
        right = loss(all_weight - weight, all_terms - gone)
        return loss(all_weight, all_terms) - loss(weight, left) - right

    def gains(order: Ints, allowed: Bools, n_known: Ints | None) -> Floats:
        known = [None] * len(order) if n_known is None else list(n_known)
        return np.asarray(np.stack(list(map(one_column, order, known))) * allowed)

    return gains
