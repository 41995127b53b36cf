"""The fast threshold scan that Gini and squared error share: both are variances."""

from collections.abc import Sequence

import numpy as np

from dtree.arrays import Bools, Floats, Ints
from dtree.criteria.base import Groups, Scan


def variance_scan(groups: Groups, deviations: Sequence[Floats]) -> Scan:
    """Score cuts as D ** 2 / (left weight * right weight), for columns with no blanks left out.

    D is the left side's weighted sum of deviations from the node's mean; with several
    coordinates their squares add up. Deviations sum to zero within a node, so one cumulative
    sum runs through all the nodes without a restart.
    """
    weights = groups.entries.weights
    if weights is not None:
        deviations = [deviation * weights for deviation in deviations]
    # Whole numbers, for the reasons given at RunningSum.
    magnitude = np.sqrt(groups.stats.impurity) * groups.stats.weight  # no sum can exceed this
    scale = groups.spread(2.0**60 / magnitude)
    coordinates = [(deviation * scale).astype(np.int64) for deviation in deviations]
    for integers in coordinates:
        integers[groups.starts] -= np.add.reduceat(integers, groups.starts)  # what rounding left
    impurity = groups.spread(groups.stats.impurity * 2.0**-120)

    if weights is None:
        left, total = groups.left_rows, groups.spread(groups.stats.weight)
        shared_factor = impurity * total * total / (left * np.maximum(total - left, 1))
    else:
        total = groups.spread(groups.running_weight.totals)
        numerator = impurity * np.square(total.astype(np.float64))
        total += 2  # each side gets one unit more, so that none is 0

    def squared_sums(integers: Ints, order: Ints) -> Floats:
        sums = integers.take(order, mode="wrap")
        as_floats = sums.cumsum(axis=1, out=sums).astype(np.float64)
        return np.square(as_floats, out=as_floats)

    def gains(order: Ints, allowed: Bools, n_known: Ints | None) -> Floats:
        result = squared_sums(coordinates[0], order)
        for integers in coordinates[1:]:
            result += squared_sums(integers, order)
        if weights is None:
            result *= shared_factor
        else:
            left = groups.running_weight.in_units(order)
            left += 1
            sides = left.astype(np.float64)
            sides *= np.subtract(total, left, out=left).astype(np.float64)
            result *= np.divide(numerator, sides, out=sides)
        if allowed is not groups.inner:  # after a node's last entry the sum is 0 anyway
            result *= allowed
        return result

    return gains
