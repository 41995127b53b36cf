"""Small inputs that break other tree tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from tables import rules_of

import dtree
from dtree.evaluate.holdout import train_test
from dtree.evaluate.metrics import assess
from dtree.grow.midpoint import threshold_between, thresholds_between
from dtree.table.examples import Examples

exact_learners = pytest.mark.parametrize("learner", [dtree.CARTClassifier, dtree.ID3Classifier])


def column(*values, name="x"):
    return pd.DataFrame({name: values})


@exact_learners
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (range(1700000001, 1700000005), "aabb"),
        ((0.3, 0.30000000000000004), "ab"),
        ((1e308, 1.6e308), "ab"),
        ((-1e308, 1e308), "ab"),
        ((0, 5e-324), "ab"),
    ],
)
def test_extreme_values_are_told_apart(learner, x, y):
    model = learner().fit(column(*x), list(y))
    assert model.get_n_leaves() == 2
    assert np.isfinite(model.tree_[0].question.threshold)
    assert "".join(model.predict(column(*x))) == y


@exact_learners
def test_the_number_printed_is_the_number_tested(learner):
    model = learner().fit(column(0.1, 0.7), ["a", "b"])
    assert rules_of(model) == {"x <= 0.4": "a", "x > 0.4": "b"}
    assert model.predict(column(0.4)) == ["a"]
    model = learner().fit(column(0.001, 0.002, 0.003, 0.004), list("abbc"))
    assert list(rules_of(model)) == ["x <= 0.0015", "0.0015 < x <= 0.0035", "x > 0.0035"]


def test_thresholds_stay_near_the_middle_and_inside_the_gap():
    rng = np.random.default_rng(0)
    for low in rng.normal(size=2000) * 10.0 ** rng.integers(-20, 20, 2000):
        high = low + abs(low) * 10.0 ** rng.uniform(-12, 1)
        threshold = threshold_between(low, high)
        assert low <= threshold < high
        assert abs(threshold - (low + high) / 2) <= 0.0102 * (high - low)


def test_dates_are_ordered_and_shown_as_dates():
    X = column(*pd.to_datetime(["2024-01-01", "2024-01-04", None]))
    model = dtree.CARTClassifier().fit(X, ["a", "b", "b"])
    assert rules_of(model) == {"x <= 2024-01-02": "a", "x > 2024-01-02 or blank": "b"}
    assert list(model.predict(column("2024-01-02", "2024-01-03"))) == ["a", "b"]


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
def test_a_large_offset_in_the_target(criterion):
    y = 1e9 + np.array([0.1, 0.1, 0.3, 0.3])
    model = dtree.CARTRegressor(criterion=criterion).fit(column(1, 2, 3, 4), y)
    assert list(rules_of(model)) == ["x <= 2.5", "x > 2.5"]
    assert model.tree_.stats.impurity[1:].tolist() == [0, 0]


def test_blanks_go_to_the_better_side():
    X = column(1, 2, 8, 9, None)
    model = dtree.CARTRegressor(max_depth=1).fit(X, [2, 4, 20, 22, 3])
    assert model.predict(X).tolist() == [3, 3, 21, 21, 3]


@pytest.mark.parametrize("values", [(1, 2, None, None), ("p", "q", None, None)])
def test_being_blank_can_be_the_question(values):
    model = dtree.CARTClassifier().fit(column(*values), list("aabb"))
    assert rules_of(model)["x is blank"] == "b"


def test_an_unexpected_blank_follows_most_rows():
    model = dtree.CARTClassifier().fit(column(1, 2, 3), list("aab"))
    assert model.predict(column(np.nan)) == ["a"]


@pytest.mark.parametrize(
    "learner", [dtree.CARTClassifier, dtree.ID3Classifier, dtree.C45Classifier]
)
def test_ties_go_to_the_left_column_and_are_reported(learner):
    X, y = pd.DataFrame({"z": [1, 2, 3, 4], "a": [9, 8, 7, 6]}), list("aabb")
    explanation = dtree.explain_node(learner().fit(X, y), X, y)
    assert (explanation.chosen, explanation.ties) == ("z", ["a"])
    assert "ties with a" in explanation.reason


def test_ties_go_to_the_lowest_threshold():
    model = dtree.CARTClassifier(max_depth=1).fit(column(1, 2, 3, 4), list("abba"))
    assert model.tree_[0].question.threshold == 1.5
    model = dtree.CARTClassifier(max_depth=1).fit(column(1, 2, 3, None), list("abab"))
    assert model.tree_[0].question.threshold == 1.5


@exact_learners
@pytest.mark.parametrize("kind", [int, str])
def test_xor_beside_a_constant(learner, kind):
    X = pd.DataFrame({"constant": 7, "p": [0, 0, 1, 1], "q": [0, 1, 0, 1]}).astype(kind)
    model = learner().fit(X, list("abba"))
    assert (model.get_n_leaves(), model.score(X, list("abba"))) == (4, 1)
    assert 0 not in model.tree_.splits.feature
    assert learner(criterion="error").fit(X, list("abba")).get_n_leaves() == 1


@exact_learners
def test_equal_rows_of_different_class(learner):
    X, y = column(1, 1), ["a", "b"]
    model = learner().fit(X, y)
    assert model.predict_proba(X).tolist() == [[0.5, 0.5]] * 2
    assert "in no feature" in dtree.explain_node(model, X, y).reason


def test_a_tree_1499_levels_deep():
    X, y = column(*range(1500)), np.arange(1500) % 2
    model = pickle.loads(pickle.dumps(dtree.CARTClassifier().fit(X, y)))
    assert (model.get_n_leaves(), model.score(X, y)) == (1500, 1)
    assert dtree.explain_node(model, X, y, model.tree_.n_nodes - 1).chosen is None
    assert dtree.CARTClassifier(ccp_alpha=0.01).fit(X, y).get_n_leaves() == 1


def test_forty_categories_without_trying_every_subset():
    codes = np.arange(120) // 3
    X = column(*(f"c{code}" for code in codes))
    model = dtree.CARTClassifier().fit(X, codes % 3)
    assert (model.get_n_leaves(), model.score(X, codes % 3)) == (3, 1)


@pytest.mark.parametrize(
    "learner", [dtree.CARTClassifier, dtree.ID3Classifier, dtree.C45Classifier]
)
def test_an_unseen_category_gets_the_nodes_own_answer(learner):
    model = learner().fit(column("red", "red", "red", "blue", "blue"), list("aaabb"))
    assert model.predict_proba(column("green")).tolist() == [[0.6, 0.4]]
    assert (model.predict(column("green")), model.apply(column("green"))) == (["a"], [0])


def test_a_class_of_one_stays_in_training():
    data = Examples.learn(column(*range(9)), list("aaaabbbbc"), "classification")
    for seed in range(10):
        split = train_test(data, 1 / 3, seed)
        assert (len(split.test), split.untested_classes) == (3, ["c"])


def test_na_can_be_a_category():
    ranking = dtree.rank_features(column("NA", "NA", "EU", "EU"), list("aabb"))
    assert ranking["score"].tolist() == [1]


@pytest.mark.parametrize(
    "y", [[10, 10, 2, 2], ["yes", "yes", "no", "no"], [True, True, False, False]]
)
def test_labels_land_on_the_right_leaf(y):
    X = column(1, 2, 3, 4)
    model = dtree.CARTClassifier().fit(X, y)
    assert rules_of(model) == {"x <= 2.5": str(y[0]), "x > 2.5": str(y[-1])}
    assert model.predict(X).tolist() == y
    confusion = assess(
        model, Examples.encode(model.schema, column(1, 1, 4), [y[0], *y[2:]])
    ).confusion
    assert confusion.loc[str(y[-1]), str(y[0])] == 1
    assert confusion.loc[str(y[0]), str(y[-1])] == 0


def test_names_stay_as_typed():
    X = column(1, 2, name='R&D "k" \\ 密度')
    model = dtree.CARTClassifier().fit(X, ["<=50K", ">50K"])
    assert rules_of(model) == {'R&D "k" \\ 密度 <= 1.5': "<=50K", 'R&D "k" \\ 密度 > 1.5': ">50K"}


def test_rules_have_no_redundant_condition():
    model = dtree.CARTClassifier().fit(column(*range(1, 8)), list("aabcccc"))
    assert list(rules_of(model)) == ["x <= 2.5", "2.5 < x <= 3.5", "x > 3.5"]


def test_a_split_whose_leaves_agree_is_explained():
    X, y = column(0, 0, 0, 0, 1, 1, 1, 1), list("aaaaaaab")
    model = dtree.CARTClassifier().fit(X, y)
    assert list(rules_of(model).values()) == ["a", "a"]
    assert "Every branch still predicts a" in dtree.explain_node(model, X, y).reason


def test_fractional_rows_and_an_empty_branch():
    X = pd.DataFrame({"x": pd.Categorical([*"pppqq", None], categories=[*"pqr"])})
    model = dtree.C45Classifier(pruning=None).fit(X, list("aaabba"))
    assert [child.weight for child in model.tree_[0].children] == pytest.approx([3.6, 2.4, 0])
    assert model.predict(column("r")) == ["a"]
    assert model.apply(X)[-1] == 1


def test_id3_does_not_chase_slivers_of_rows():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((300, 8)) < 0.5, np.nan, rng.random((300, 8)))
    assert dtree.ID3Classifier().fit(X, rng.integers(2, size=300)).get_n_leaves() < 3000


def test_many_thresholds_at_once_equal_each_alone():
    rng = np.random.default_rng(0)
    sizes = 10.0 ** rng.integers(-25, 25, 30_000)
    low = np.array([round(x, rng.integers(9)) for x in rng.normal(size=len(sizes))]) * sizes
    high = low + sizes * 10.0 ** rng.integers(-9, 2, len(sizes)) * rng.integers(1, 4, len(sizes))
    low = np.append(low, [-1, 0.5, 999_999, 1, 5e-324, -1.7e308])
    high = np.append(high, [1, 1.5, 1_000_001, np.nan, 1e-323, 1.7e308])
    is_date = rng.random(len(low)) < 0.1
    each = list(map(threshold_between, low.tolist(), high.tolist(), is_date.tolist()))
    assert thresholds_between(low, high, is_date) == each
