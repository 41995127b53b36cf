"""IBLE against known capacities and the loan table."""

import numpy as np
import pytest

import dtree
from dtree.learners.ible.capacity import capacity, yes_no_capacity


@pytest.mark.parametrize(("a", "b", "bits"), [(0.9, 0.1, 0.5310), (1.0, 0.5, 0.3219), (1, 0, 1)])
def test_known_capacities(a, b, bits):
    assert capacity(np.array([[a, 1 - a], [b, 1 - b]]))[0] == pytest.approx(bits, abs=5e-5)
    assert yes_no_capacity(np.array([a * 1.0]), np.array([b * 1.0])) == pytest.approx(
        bits, abs=5e-5
    )


@pytest.mark.parametrize(
    ("variant", "weights", "thresholds"),
    [("ible", [67, 367, 469, 278], (67, 367)), ("ible_r", [86, 367, 469, 389], (389, 756))],
)
def test_loan_needs_one_vote(variant, weights, thresholds):
    model = dtree.IBLEClassifier(variant=variant).fit(*dtree.load_dataset("loan"))
    vote = model.tree[0].question
    assert [v.weight for v in sorted(vote.voters, key=lambda v: v.clause.feature)] == weights
    assert (vote.low, vote.high, model.get_depth()) == (*thresholds, 1)


@pytest.mark.parametrize("variant", ["ible", "ible_r"])
@pytest.mark.parametrize("name", ["loan", "vote", "penguins"])
def test_duplicating_a_class_changes_no_vote(name, variant):
    X, y = dtree.load_dataset(name)
    rows = np.arange(len(y)).repeat(np.where(y == y.iloc[0], 3, 1))
    plain, duplicated = (
        [node.question for node in dtree.IBLEClassifier(variant=variant).fit(*table).tree.walk()]
        for table in ((X, y), (X.iloc[rows], y.iloc[rows]))
    )
    assert plain[0] and plain == duplicated
