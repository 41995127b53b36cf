"""Thresholds short enough to print, so that the number shown is the number tested."""

from math import floor, inf

from dtree.table.schema import SECONDS_PER_DAY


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
