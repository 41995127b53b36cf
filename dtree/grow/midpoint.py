"""Thresholds short enough to print, so that the number shown is the number tested."""

from math import floor, inf

import numpy as np

from dtree.arrays import Bools, Floats
from dtree.table.schema import SECONDS_PER_DAY

_FEW = 16  # thresholds, for which NumPy's calls cost more than they save
_POWERS = np.array([float(10**k) for k in range(23)])  # all that a float holds exactly


def threshold_between(low: float, high: float, is_date: bool = False, share: float = 0.5) -> float:
    """A number in [low, high), `share` of the way up; infinite when `high` is a blank.

    It has 6 significant digits, or as many more as keep it within 1% of the gap from the exact
    point. Dates round down to a whole day or second where that still separates the two.
    """
    if high != high:
        return inf
    point = low * (1 - share) + high * share  # low + high could overflow
    for unit in (SECONDS_PER_DAY, 1) if is_date else ():
        if low <= (whole := float(floor(point / unit) * unit)) < high:
            return whole
    slack = high * 0.01 - low * 0.01
    for digits in range(6, 18):
        rounded = float(f"{point:.{digits}g}")
        if abs(rounded - point) <= slack and low <= rounded < high:
            return rounded
    return low


def thresholds_between(low: Floats, high: Floats, is_date: Bools) -> list[float]:
    """`threshold_between` for many pairs. Those that 6 digits plainly suit are done at once."""
    if len(low) <= _FEW:
        return list(map(threshold_between, low.tolist(), high.tolist(), is_date.tolist()))
    with np.errstate(all="ignore"):  # zeros and blanks fail the checks
        point = low * 0.5 + high * 0.5
        scale = _POWERS.take((5 - np.floor(np.log10(np.abs(point)))).astype(np.int64), mode="clip")
        scaled = point * scale
        digits = np.rint(scaled)
        rounded = digits / scale
        has_six_digits = (np.abs(scaled) > 100_001) & (np.abs(scaled) < 999_999)
        is_sure = has_six_digits & (np.abs(scaled - digits) < 0.499)  # a half could go either way
        is_close = np.abs(rounded - point) <= high * 0.01 - low * 0.01
        rest = (is_date | ~(is_sure & is_close & (low <= rounded) & (rounded < high))).nonzero()[0]
    one_by_one = (values[rest].tolist() for values in (low, high, is_date))
    rounded[rest] = list(map(threshold_between, *one_by_one))
    return list(rounded.tolist())
