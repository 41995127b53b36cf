"""A new row through `partial_fit`, against two kinds of refit, in CPU time."""

from collections.abc import Callable, Container, Iterator
from functools import partial
from time import process_time

import numpy as np
import pandas as pd

from benchmarks.timing import Row
from dtree.learners.incremental import (
    ID4Classifier,
    ID5RClassifier,
    IncrementalClassifier,
    ITIClassifier,
)
from dtree.table.examples import Examples

N_ROWS, N_NEW = 10_000, 300


def noisy_table(numeric: Container[int] = (), decimals: int = 1) -> tuple[pd.DataFrame, pd.Series]:
    """Ten columns, of which five matter, and a tenth of the labels flipped."""
    rng, n = np.random.default_rng(0), N_ROWS + N_NEW
    columns: dict[str, object] = {}
    signal = np.zeros(n)
    for i in range(10):
        if i in numeric:
            columns[f"x{i}"] = effect = rng.normal(size=n).round(decimals)
        else:
            names = [f"v{k}" for k in range(2 + i % 4)]
            codes = rng.integers(len(names), size=n)
            columns[f"c{i}"] = pd.Categorical.from_codes(codes, pd.Index(names))
            effect = rng.normal(size=len(names))[codes]
        signal += effect * (i < 5)
    positive = (signal > np.median(signal)) ^ (rng.random(n) < 0.1)
    return pd.DataFrame(columns), pd.Series(np.where(positive, "yes", "no"), dtype="category")


def cpu_seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def compare(
    model: IncrementalClassifier, table: str, X: pd.DataFrame, y: pd.Series
) -> Iterator[Row]:
    """The mean, not the median: the rare large restructurings are part of the price."""
    old_X, old_y, peer = X[:N_ROWS], y[:N_ROWS], model.batch_peer()
    own_fit = min(cpu_seconds(partial(model.fit, old_X, old_y)) for _ in range(3))
    arrivals = [(X[i : i + 1], y[i : i + 1]) for i in range(N_ROWS, len(X))]
    ours = sum(cpu_seconds(partial(model.partial_fit, *row)) for row in arrivals) / N_NEW

    def refit() -> None:  # by the level-wise grower, with no counts kept for later rows
        peer.fit_examples(Examples.learn(old_X, old_y, peer.task))

    name, peer_name = (type(m).__name__.removesuffix("Classifier") for m in (model, peer))
    theirs = min(cpu_seconds(refit) for _ in range(5))
    work = f"{name}: a row after {N_ROWS:,} x 10 {table}"
    yield Row(work, "its own fit", ours, own_fit, at_most=0.2)
    yield Row(work, f"batch {peer_name}", ours, theirs, at_most=0.2)


def run() -> Iterator[Row]:
    for model in (ID4Classifier(), ID5RClassifier(), ITIClassifier()):
        yield from compare(model, "nominal", *noisy_table())
    yield from compare(ITIClassifier(), "mixed", *noisy_table(range(1, 10, 2)))
    yield from compare(ITIClassifier(), "continuous", *noisy_table(range(10), decimals=6))


if __name__ == "__main__":
    for result in run():
        print(result, flush=True)
