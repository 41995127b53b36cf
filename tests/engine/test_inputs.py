"""What the estimators accept, and how they refuse the rest."""

import numpy as np
import pandas as pd
import pytest
from tables import rules_of

import dtree

X, y = dtree.load_dataset("penguins")


def test_columns_are_matched_by_name():
    model = dtree.CARTClassifier().fit(X, y)
    assert (model.predict(X[X.columns[::-1]].assign(extra=1)) == model.predict(X)).all()
    assert (model.predict(X.to_numpy()) == model.predict(X)).all()
    assert model.predict(X[:0]).shape == (0,)
    with pytest.raises(dtree.DataError, match="'island'"):
        model.predict(X.drop(columns="island"))
    with pytest.raises(dtree.DataError, match=r"'year'.*row 1 has 'soon'"):
        model.predict(X.assign(year="soon"))


@pytest.mark.parametrize(
    "bad",
    [
        {"criterion": "squared_error"},
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"max_depth": True},
        {"min_samples_split": 1},
        {"min_samples_leaf": 0},
        {"min_gain": float("nan")},
        {"max_features": "all"},
        {"pruning": "hard"},
        {"confidence": 0.9},
        {"purity": 2},
        {"class_weight": {"Emperor": 2}},
        {"class_weight": {"Adelie": -1}},
        {"random_state": "x"},
        {"categorical_features": ["beak"]},
        {"depth": 3},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        dtree.CARTClassifier().set_params(**bad).fit(X, y)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ((X, y[:5]), "344 rows but y has 5"),
        ((X.assign(year=np.inf), y), "'year' holds infinity in row 1"),
        ((X[["year", "year"]], y), "named 'year'"),
        ((X, np.arange(344)), "344 classes"),
        ((X, y, -np.ones(344)), "sample_weight"),
        ((X[:0], y[:0]), "0 row"),
        (([[1, 2], [3]], [0, 1]), "rows and columns"),
    ],
)
def test_bad_data_is_named(table, message):
    with pytest.raises(dtree.DataError, match=message):
        dtree.CARTClassifier().fit(*table)


@pytest.mark.parametrize("given", [["x0"], [0], [True], "x0"])
def test_numbers_can_be_declared_categories(given):
    model = dtree.ID3Classifier(categorical_features=given).fit([[10], [2], [3.0]], list("abc"))
    assert rules_of(model) == {"x0 = 2": "b", "x0 = 3": "c", "x0 = 10": "a"}


def test_booleans_nullable_types_and_mixed_lists():
    frame = pd.DataFrame({"b": [True, False, True], "n": pd.array([1, None, 3], dtype="Int64")})
    kinds = [f.kind for f in dtree.CARTClassifier().fit(frame, [0, 1, 0]).schema.features]
    assert kinds == ["category", "number"]
    model = dtree.CARTClassifier().fit([["p", 1], [None, 2.5]], [0, 1])
    assert [f.kind for f in model.schema.features] == ["category", "number"]


def test_classes_keep_their_declared_order():
    target = pd.Categorical(["low", "high"], categories=["low", "mid", "high"])
    assert dtree.CARTClassifier().fit([[0], [1]], target).schema.classes == ("low", "mid", "high")


def test_rows_without_a_target_are_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="1 row"):
        model = dtree.CARTClassifier().fit([[0], [1], [2]], ["a", None, "b"])
    assert rules_of(model) == {"x0 <= 1": "a", "x0 > 1": "b"}


def test_an_unfitted_model_says_so():
    with pytest.raises(ValueError, match="not fitted"):
        dtree.CARTRegressor().get_depth()
