"""Random forests against scikit-learn's: as accurate, and no slower with as many jobs."""

from collections.abc import Iterator
from functools import partial

from sklearn import ensemble
from sklearn.datasets import make_regression
from sklearn.model_selection import KFold, cross_val_score

import dtree
from benchmarks.engine import PEER, workload
from benchmarks.timing import Row, race
from dtree.learners.forest import RandomForestClassifier, RandomForestRegressor

ROWS, TREES = 20_000, 50
POINTS = 0.02  # of accuracy, that ours may fall short by
KINDS = {
    "classes": (RandomForestClassifier, ensemble.RandomForestClassifier),
    "regression": (RandomForestRegressor, ensemble.RandomForestRegressor),
}


def run() -> Iterator[Row]:
    folds = KFold(5, shuffle=True, random_state=0)
    for name in ("iris", "wine", "breast_cancer", "moons"):
        X, y = dtree.load_dataset(name)
        ours, theirs = (
            1 - cross_val_score(kind(random_state=0), X, y, cv=folds).mean()
            for kind in KINDS["classes"]
        )
        peer = f"{PEER} plus 2 points"
        yield Row(f"Forest error, {name}", peer, ours, theirs + POINTS, at_most=1, unit="wrong")
    tables = {
        "classes": workload(ROWS),
        "regression": make_regression(ROWS, 20, n_informative=10, noise=10, random_state=0),
    }
    for task, table in tables.items():
        for jobs in (1, 2):
            models = (kind(n_estimators=TREES, n_jobs=jobs, random_state=0) for kind in KINDS[task])
            our_fit, their_fit = (partial(model.fit, *table) for model in models)
            times = race(our_fit, their_fit)
            yield Row(f"Forest fit, {task}, n_jobs={jobs}", PEER, *times, faster=1)
