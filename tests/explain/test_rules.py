import numpy as np
import pandas as pd
import pytest

import dtree
from dtree.explain.rules import leaf_rules


def test_weather_has_the_books_five_rules():
    rules = leaf_rules(dtree.ID3Classifier().fit(*dtree.load_dataset("weather")).tree_)
    assert [rule.n_rows for rule in rules] == [3, 2, 4, 2, 3]
    assert str(rules[0]) == (
        "IF outlook = sunny AND humidity = high THEN play = no (support 21.4%, confidence 100.0%)"
    )


def test_conditions_on_one_feature_merge():
    model = dtree.CARTRegressor().fit(pd.DataFrame({"x": [1, 2, 3]}), [0, 5, 20])
    rules = leaf_rules(model.tree_)
    assert [rule.premise for rule in rules] == ["x <= 1.5", "1.5 < x <= 2.5", "x > 2.5"]
    assert rules[1].confidence is None


def test_support_and_confidence_match_filtering_the_table():
    X, y = dtree.load_dataset("wine")
    rules = leaf_rules(dtree.CARTClassifier(max_depth=3).fit(X, y).tree_)
    assert sum(rule.support for rule in rules) == pytest.approx(1)
    for rule in rules:
        tests = [X.iloc[:, c.feature].between(c.low, c.high, "right") for c in rule.conditions]
        covered = np.all(tests, axis=0)
        assert rule.support == pytest.approx(covered.mean())
        assert rule.confidence == pytest.approx((y[covered].astype(str) == rule.prediction).mean())


def test_a_lone_leaf_always_applies():
    (rule,) = leaf_rules(dtree.CARTClassifier().fit([[0]] * 4, list("aaab")).tree_)
    assert str(rule) == "ALWAYS y = a (support 100.0%, confidence 75.0%)"
