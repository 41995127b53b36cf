import numpy as np
import pandas as pd
import pytest

import dtree

HOSTILE = ['a"b', "it's", "x\ny", "*/ --", "back\\", "有房子", "<b>&amp;", "=1+1", "nul\0"]
TARGETS = [np.array(HOSTILE[-3:], dtype=object), np.array([True, False]), np.array([7, -3, 0])]
KINDS = [dtree.CARTClassifier, dtree.CARTRegressor, dtree.ID3Classifier, dtree.C45Classifier]


def awkward_table(rng, n_rows, unseen=False):
    def some(values):
        return pd.Series([values[i] for i in rng.integers(len(values), size=n_rows)], dtype=object)

    hours = pd.to_timedelta(rng.integers(40, size=n_rows) * 12, "h")
    X = pd.DataFrame(
        {
            "x \"'*/\n--\\": rng.normal(size=n_rows).round(1),
            "颜色'": some(HOSTILE + ["new"] * unseen),
            "flag": some([True, False]),
            "code": some([1, 2, 30] + [4] * unseen),
            "when": pd.Timestamp("2024-02-20") + hours,
        }
    )
    return X.mask(rng.random(X.shape) < 0.15)


@pytest.fixture(params=[(k, s) for k in KINDS for s in range(3)], ids=lambda p: p[0].__name__)
def awkward(request):
    """A model of hostile names and every kind of column, and new rows for it."""
    kind, seed = request.param
    rng = np.random.default_rng(seed)
    X = awkward_table(rng, 120)
    y = rng.normal(size=120) if kind.task == "regression" else rng.choice(TARGETS[seed], 120)
    model = kind(categorical_features=["code"], pruning=None, max_depth=[None, 4, 8][seed])
    return model.fit(X, y), awkward_table(rng, 150, unseen=True)


@pytest.fixture(scope="session", params=[dtree.CARTClassifier, dtree.ID3Classifier])
def deep(request):
    X = pd.DataFrame({"x": np.arange(1501.0)})
    model = request.param().fit(X, np.arange(1501) % 2)
    assert model.get_depth() == 1500
    return model, X.iloc[::25]
