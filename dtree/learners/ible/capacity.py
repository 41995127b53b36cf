"""Channel capacity: the most that an outcome can tell of the class, over all class priors.

The priors are chosen afresh, so it does not matter how common each class is in the table.
"""

from math import log

import numpy as np
import scipy  # loads scipy.special, which is slow to import, at its first use

from dtree.arrays import Floats, divide

_HALVINGS = 40


def capacity(channel: Floats) -> tuple[float, float]:
    """For (2, outcomes) shares, positive first: the bits, and the positive prior that gives them.

    Mutual information is concave in the prior, and its slope is D(positive) - D(negative), where
    D is a class's divergence from the mixture. So halving the interval finds the top.
    """
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        prior = (low + high) / 2
        mixture = prior * channel[0] + (1 - prior) * channel[1]
        positive, negative = scipy.special.rel_entr(channel, mixture).sum(axis=1)
        low, high = (prior, high) if positive > negative else (low, prior)
    return float(prior * positive + (1 - prior) * negative) / log(2), prior


def yes_no_capacity(positive: Floats, negative: Floats) -> Floats:
    """`capacity` in closed form, for many channels given by each class's share of yeses."""
    slope = divide(_entropy(positive) - _entropy(negative), np.abs(positive - negative))
    slope *= np.sign(positive - negative)
    mixture = scipy.special.expit(-slope)
    nats = _entropy(mixture) - _entropy(negative) - (mixture - negative) * slope
    return np.where(np.abs(positive - negative) > 1e-9, np.maximum(nats, 0) / log(2), 0.0)


def _entropy(share: Floats) -> Floats:
    share = np.clip(share, 0, 1)
    return np.asarray(scipy.special.entr(share) + scipy.special.entr(1 - share))
