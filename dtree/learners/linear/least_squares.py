"""Recursive least squares, and the closed form that equals it.

Both return the weights w, (inputs, targets), and P, (inputs, inputs).
"""

import numpy as np

from dtree.arrays import Floats

# Forgetting multiplies P without end along any direction in which the rows do not vary.
MAX_VARIANCE = 1e7
_PRECISION = 1e-13


def update(
    w: Floats, P: Floats, U: Floats, Y: Floats, weights: Floats, forgetting: float
) -> tuple[Floats, Floats]:
    """Take in the rows one at a time. A row of weight 2 counts as two that arrive together."""
    for u, y, weight in zip(U, Y, weights, strict=True):
        direction = P @ u
        divisor = forgetting / weight + max(u @ direction, 0)
        w = w + np.outer(direction / divisor, y - u @ w)
        P = (P - np.outer(direction, direction) / divisor) / forgetting
        if abs(P).max() > 10 * MAX_VARIANCE:
            variances, axes = np.linalg.eigh(P)
            P = _symmetric(variances.clip(0, MAX_VARIANCE), axes)
    return w, P


def solve(
    U: Floats, Y: Floats, weights: Floats, alpha: float, forgetting: float
) -> tuple[Floats, Floats]:
    """Where `update` ends if it starts from w = 0 and P = alpha I: a ridge regression."""
    weighted = U.T * (weights * forgetting ** np.arange(len(U))[::-1])
    spreads, axes = np.linalg.eigh(weighted @ U)
    ridge = max(forgetting ** len(U) / alpha, 1 / MAX_VARIANCE)
    P = _symmetric(1 / np.maximum(spreads + ridge, _PRECISION * spreads[-1]), axes)
    return P @ (weighted @ Y), P


def left_out_residuals(U: Floats, Y: Floats, weights: Floats, alpha: float) -> Floats:
    """What `solve` would miss each row by if it were fitted on all the others."""
    w, P = solve(U, Y, weights, alpha, forgetting=1)
    leverage = weights * ((U @ P) * U).sum(axis=1)
    return np.asarray((Y - U @ w) / np.maximum(1 - leverage, _PRECISION)[:, None])


def _symmetric(variances: Floats, axes: Floats) -> Floats:
    # Exactly so, because forgetting would magnify any difference between its halves.
    P = (axes * variances) @ axes.T
    return np.asarray((P + P.T) / 2)
