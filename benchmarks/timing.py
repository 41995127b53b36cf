"""Timing two things fairly, and reporting the result."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """The target is either a least speed-up over the peer, or a greatest multiple of its cost."""

    work: str
    peer: str
    ours: float
    theirs: float
    faster: float | None = None
    at_most: float | None = None
    unit: str = "s"

    def __str__(self) -> str:
        if self.faster is not None:
            ratio = self.theirs / self.ours
            result, met = f"{ratio:.1f}x as fast (at least {self.faster:g}x)", ratio >= self.faster
        else:
            assert self.at_most is not None
            ratio = self.ours / self.theirs
            result, met = f"{ratio:.2f}x as much (at most {self.at_most:g}x)", ratio <= self.at_most
        costs = f"{self.ours:.4g} {self.unit} against {self.theirs:.4g} {self.unit}, {self.peer}"
        return f"{'met   ' if met else 'MISSED'} {self.work:<42} {result:<32} {costs}"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(
    ours: Callable[[], object], theirs: Callable[[], object], rounds: int = 3
) -> tuple[float, float]:
    """The best time of each. Taking turns spreads any other load on the machine over both."""
    times = [(seconds(ours), seconds(theirs)) for _ in range(rounds)]
    return min(first for first, _ in times), min(second for _, second in times)
