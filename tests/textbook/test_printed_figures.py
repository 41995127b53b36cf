"""The textbook algorithms against figures printed in textbooks, and on tables that they refuse."""

import copy
import doctest

import numpy as np
import pandas as pd
import pytest

import dtree
from dtree import textbook
from dtree.textbook import c45_pruning, c45_tree, cart_tree, id3_tree, table

ALGORITHMS = [textbook.id3, textbook.c45, textbook.cart]


def dataset(name):
    X, y = dtree.load_dataset(name)
    return X.assign(y=y).to_dict("records")


def split(rows, column):
    return table.by_category(rows, column, table.values(rows, column))


def leaves(tree, rows):
    """Each leaf's answer and rows, for a tree of thresholds."""
    if not isinstance(tree, dict):
        return [(tree, rows)]
    ((column, branches),) = tree.items()
    (answer, low), (_, high) = branches.items()
    cut = float(answer.removeprefix("<= "))
    return leaves(low, [row for row in rows if row[column] <= cut]) + leaves(
        high, [row for row in rows if row[column] > cut]
    )


@pytest.mark.parametrize(
    ("name", "entropy", "gains"),
    [
        ("loan", 0.971, {"age": 0.083, "job": 0.324, "house": 0.420, "credit": 0.363}),
        ("fish", 0.971, {"no surfacing": 0.420, "flippers": 0.171}),
        (
            "weather",
            0.940,
            {"outlook": 0.247, "humidity": 0.152, "windy": 0.048, "temperature": 0.029},
        ),
    ],
)
def test_entropy_and_gains(name, entropy, gains):
    rows = dataset(name)
    assert round(id3_tree.entropy(rows, "y"), 3) == entropy
    assert {c: round(id3_tree.gain(rows, split(rows, c), "y"), 3) for c in gains} == gains


def test_gain_ratios_and_gini_on_loan():
    rows = dataset("loan")
    splits = [split(rows, column) for column in ("age", "job", "house", "credit")]
    ratios = [c45_tree.gain_ratio(rows, s, id3_tree.gain(rows, s, "y")) for s in splits]
    assert [round(ratio, 3) for ratio in ratios] == [0.052, 0.352, 0.433, 0.232]
    after = cart_tree.gini(rows, "y") - cart_tree.gain(rows, splits[2], "y", cart_tree.gini)
    assert round(after, 2) == 0.27


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_loan_asks_house_then_job(algorithm):
    rows = dataset("loan")
    before = copy.deepcopy(rows)
    job = {"job": {"no": "no", "yes": "yes"}}
    assert algorithm(rows, target="y") == {"house": {"no": job, "yes": "yes"}}
    assert rows == before


def test_id3_on_fish_and_dating():
    flippers = {"flippers": {"no": "no", "yes": "yes"}}
    assert textbook.id3(dataset("fish"), "y") == {"no surfacing": {"no": "no", "yes": flippers}}
    ambitious = {"ambitious": {"no": "decline", "yes": "shortlist"}}
    assert textbook.id3(dataset("dating"), "y") == {"has house": {"no": ambitious, "yes": "meet"}}


def test_c45_on_numeric_weather():
    tree = textbook.c45(dataset("weather_numeric"), "y")["outlook"]
    assert tree["sunny"] == {"humidity": {"<= 75": "yes", "> 75": "no"}}
    assert tree["overcast"] == "yes"
    assert list(tree["rainy"]["windy"].values()) == ["yes", "no"]


@pytest.mark.parametrize(
    ("n", "wrong", "limit"), [(6, 0, 1.2378), (16, 1, 2.4757), (14, 5, 6.7611)]
)
def test_pessimistic_estimates(n, wrong, limit):
    assert round(c45_pruning.estimated_errors(n, wrong), 4) == limit


@pytest.mark.parametrize(
    ("depth", "accuracy", "n_leaves"),
    [(1, 0.6267, 2), (2, 0.7733, 4), (3, 0.8133, 8), (5, 0.8467, 16), (None, 0.9267, None)],
)
def test_cart_on_the_sepals_of_iris(depth, accuracy, n_leaves):
    rows = [{c: row[c] for c in row if not c.startswith("petal")} for row in dataset("iris")]
    found = leaves(textbook.cart(rows, "y", max_depth=depth), rows)
    right = sum(row["y"] == answer for answer, part in found for row in part)
    assert round(right / 150, 4) == accuracy
    assert n_leaves in (None, len(found))


@pytest.mark.parametrize(("depth", "error", "n_leaves"), [(2, 0.129671, 4), (5, 0.025237, 24)])
def test_cart_on_sine(depth, error, n_leaves):
    rows = dataset("sine")
    tree = textbook.cart(rows, "y", max_depth=depth, regression=True)
    found = leaves(tree, rows)
    squares = sum((row["y"] - answer) ** 2 for answer, part in found for row in part)
    assert list(tree["x"]) == ["<= 3.13275", "> 3.13275"]
    assert (round(squares / 80, 6), len(found)) == (error, n_leaves)


def test_the_first_stump_of_li_hangs_boosting_example():
    y = [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]
    rows = [{"x": x, "y": value} for x, value in enumerate(y, 1)]
    stump = textbook.cart(rows, "y", max_depth=1, regression=True)["x"]
    assert stump == pytest.approx({"<= 6.5": 6.24, "> 6.5": 8.91}, abs=0.005)


@pytest.mark.parametrize("algorithm", [textbook.id3, textbook.cart])
def test_xor_is_learned_and_a_constant_is_never_asked(algorithm):
    rows = [{"same": "s", "a": a, "b": b, "y": a != b} for a in "ft" for b in "ft"]
    halves = {"f": {"b": {"f": False, "t": True}}, "t": {"b": {"f": True, "t": False}}}
    assert algorithm(rows, "y") == {"a": halves}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "list of one or more dicts"),
        (pd.DataFrame({"x": [1], "y": [1]}), "list of one or more dicts"),
        ([{"x": 1}], "no column 'y'"),
        ([{"x": 1, "y": "a"}, {"y": "b"}], "Row 2 has None for 'x'"),
        ([{"x": np.nan, "y": "a"}], "Row 1 has nan for 'x'"),
        ([{"x": 1, "y": "a"}, {"x": "one", "y": "b"}], "'x' mixes"),
    ],
)
def test_tables_outside_the_scope_are_refused(algorithm, rows, message):
    with pytest.raises(dtree.DataError, match=message):
        algorithm(rows, "y")


def test_cart_refuses_what_it_cannot_do():
    rows = [{"x": f"c{i}", "y": "ab"[i % 2]} for i in range(40)]
    with pytest.raises(dtree.DataError, match="over 12 categories"):
        textbook.cart(rows, "y")
    with pytest.raises(dtree.DataError, match="needs numbers in 'y'"):
        textbook.cart(rows, "y", regression=True)


def test_the_example_in_the_docstring():
    failed, attempted = doctest.testmod(textbook)
    assert attempted and not failed
