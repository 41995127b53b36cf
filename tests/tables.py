"""Seeded random tables, and a way to compare trees, for the property tests."""

import numpy as np
import pandas as pd


def random_table(seed, n_rows=60, n_classes=2, blanks=0.0, nominal=2, numeric=3, levels=5):
    """Columns with and without ties, and a target that they partly explain. 0 classes: numbers."""
    rng = np.random.default_rng(seed)
    columns, signal = {}, rng.normal(size=n_rows)
    for i in range(numeric):
        values = rng.normal(size=n_rows)
        columns[f"x{i}"] = values.round([4, 0, 1][i % 3])
        signal += values * rng.normal()
    for i in range(nominal):
        names = [f"v{k:02}" for k in range(rng.integers(2, levels + 1))]
        codes = rng.choice(len(names), n_rows, p=rng.dirichlet(np.full(len(names), 2)))
        columns[f"c{i}"] = pd.Categorical.from_codes(codes, names)
        signal += rng.normal(size=len(names))[codes]
    X = pd.DataFrame(columns)
    X = X.mask(rng.random(X.shape) < blanks)[rng.permutation(X.columns)]
    if not n_classes:
        return X, pd.Series(signal.round(2), name="y")
    codes = signal.argsort().argsort() * n_classes // n_rows
    names = [f"k{k:02}" for k in range(n_classes)]
    return X, pd.Series(pd.Categorical.from_codes(codes, names), name="y")


def assert_same_tree(first, second, reasons=True):
    questions = [[node.question for node in tree.walk()] for tree in (first, second)]
    assert questions[0] == questions[1]
    np.testing.assert_allclose(first.output, second.output, atol=1e-9)
    if reasons:
        assert first.reason.tolist() == second.reason.tolist()


def rules_of(model):
    """{conditions: prediction} for every leaf."""
    schema = model.tree_.schema
    return {
        " and ".join(condition.describe(schema) for condition in node.rule): node.label
        for node in model.tree_.walk()
        if node.is_leaf
    }
