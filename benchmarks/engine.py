"""Fitting and predicting against scikit-learn, on one thread each."""

import tracemalloc
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.datasets import load_iris, make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtree
from benchmarks.timing import Row, race
from dtree.arrays import Array
from dtree.evaluate.sweep import sweep
from dtree.table.examples import Examples

PEER = "scikit-learn"


def workload(n_rows: int = 100_000, n_classes: int = 2, seed: int = 0) -> tuple[Array, Array]:
    X, y = make_classification(
        n_rows, 20, n_informative=10, n_classes=n_classes, flip_y=0.05, random_state=seed
    )
    return X, y


def fits(X: Array, y: Array, rounds: int = 3, **params: Any) -> tuple[float, float]:
    regression = y.dtype.kind == "f"
    ours = (dtree.CARTRegressor if regression else dtree.CARTClassifier)(**params)
    theirs = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(**params)
    return race(lambda: ours.fit(X, y), lambda: theirs.fit(X, y), rounds)


def run() -> Iterator[Row]:
    X, y = workload()
    yield Row("CART fit, Gini, unlimited depth", PEER, *fits(X, y), faster=5)
    yield Row("Entropy", PEER, *fits(X, y, criterion="entropy"), faster=3)
    yield Row("Five classes", PEER, *fits(*workload(n_classes=5)), faster=3)
    numbers, target = make_regression(100_000, 20, n_informative=10, noise=10, random_state=0)
    yield Row("Regression", PEER, *fits(numbers, target), faster=3)
    with_blanks = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    yield Row("10% blanks", PEER, *fits(with_blanks, y), faster=3)
    yield Row("1,000 x 20", PEER, *fits(*workload(1000), rounds=30), faster=1)
    flowers, species = load_iris(return_X_y=True)
    yield Row("Iris", PEER, *fits(flowers, species, rounds=200), at_most=5)

    ours, theirs = dtree.CARTClassifier().fit(X, y), DecisionTreeClassifier().fit(X, y)
    times = race(lambda: ours.predict(X), lambda: theirs.predict(X), 10)
    yield Row("Predict 100,000 rows", PEER, *times, at_most=3)

    data = Examples.learn(X, y, "classification")
    train, test = data.take(np.arange(70_000)), data.take(np.arange(70_000, 100_000))
    times = race(
        lambda: sweep(ours, "max_depth", range(1, 21), train, test),
        lambda: ours.fit_examples(train),
    )
    yield Row("Scores at depths 1 to 20, growing included", "one fit", *times, at_most=1.5)


def run_large() -> Iterator[Row]:
    X, y = workload(1_000_000)
    yield Row("1,000,000 x 20, depth 8", PEER, *fits(X, y, rounds=1, max_depth=8), faster=6)
    tracemalloc.start()  # NumPy reports its arrays here
    dtree.CARTClassifier(max_depth=8).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1] + X.nbytes
    tracemalloc.stop()
    megabytes = peak / 1e6, X.nbytes / 1e6
    yield Row("Its peak memory, the table included", "the table", *megabytes, at_most=4, unit="MB")
