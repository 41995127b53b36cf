import numpy as np
import pandas as pd
import pytest

from dtree.errors import DataError
from dtree.table.roles import choose_columns, guess_target, guess_task, unhelpful_columns

N = 60
PEOPLE = pd.DataFrame(
    {
        "PersonId": np.arange(N) + 500,
        "name": pd.Categorical([f"person {n}" for n in range(N)]),
        "seat": pd.Categorical([f"S{n // 4 * 3 + n % 3}" for n in range(N)]),
        "income": np.arange(N) * 137,
        "day": np.arange(N) + 1,
        "shop_id": np.arange(N) % 3,
        "paid": np.arange(N) * 3,
        "buys": pd.Categorical(["yes", "no"] * (N // 2)),
    }
)


def test_ids_and_free_text_are_unhelpful_but_measurements_are_not():
    assert list(unhelpful_columns(PEOPLE, "buys")) == ["PersonId", "name", "seat"]


def test_tiny_tables_keep_their_ordinary_columns():
    frame = pd.DataFrame({"x": range(1, 5), "colour": list("rgbk"), "y": list("aabb")})
    assert unhelpful_columns(frame, "y") == {}
    assert list(unhelpful_columns(frame.rename(columns={"x": "编号"}), "y")) == ["编号"]
    assert unhelpful_columns(PEOPLE[["PersonId", "buys"]], "buys") == {}


def test_a_running_label_is_an_id():
    frame = pd.DataFrame({"day": [f"D{n}" for n in range(1, 11)], "x": 1.5, "y": list("ab") * 5})
    assert list(unhelpful_columns(frame, "y")) == ["day"]


def test_guess_target():
    assert guess_target(PEOPLE) == "buys"
    assert guess_target(PEOPLE[["income", "buys", "name", "PersonId"]]) == "buys"
    assert guess_target(PEOPLE.assign(when=pd.date_range("2024", periods=N))) == "buys"
    assert guess_target(PEOPLE.rename(columns={"shop_id": "Diagnosis"})) == "Diagnosis"
    both = PEOPLE.rename(columns={"shop_id": "Survived", "buys": "class"})
    assert guess_target(both.assign(fare=PEOPLE["income"])) == "Survived"


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["a", "b"], "classification"),
        ([True, False], "classification"),
        ([0, 1, np.nan], "classification"),
        ([1, 2, 3] * 5, "classification"),
        ([2, 4, 20, 22, 3], "regression"),
        ([0.5, 1.5, 2.5] * 5, "regression"),
        (list(range(30)) * 5, "regression"),
    ],
)
def test_guess_task(values, task):
    assert guess_task(pd.Series(values)) == task


def test_rows_without_a_target_are_dropped_and_counted():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": ["a", None, "b"]}, index=[7, 8, 9])
    chosen = choose_columns(frame, "y", ["x", "y"], "classification")
    assert chosen.X.to_dict("list") == {"x": [1, 3]}
    assert (chosen.y.tolist(), chosen.kept.tolist()) == (["a", "b"], [0, 2])
    assert chosen.n_without_target == 1


@pytest.mark.parametrize(
    ("columns", "features", "task", "message"),
    [
        ({"x": [], "y": []}, ["x"], "classification", "no rows"),
        ({"y": [1, 2]}, [], "classification", "only one column"),
        ({"x": [1, 2], "y": [1, 2]}, [], "classification", "No feature"),
        ({"x": [1, 2], "y": [1, 2]}, ["z"], "classification", 'no column "z"'),
        ({"x": [1, 1], "z": [None, None], "y": [1, 2]}, ["x", "z"], "regression", "no usable"),
        ({"x": [1, 2], "y": [None, None]}, ["x"], "classification", "blank in every row"),
        ({"x": [1, 2], "y": ["a", "a"]}, ["x"], "classification", "only one class"),
        ({"x": range(201), "y": range(201)}, ["x"], "classification", "limit is 200"),
        ({"x": [1, 2], "y": ["a", "b"]}, ["x"], "regression", "predicts numbers"),
    ],
)
def test_unusable_choices_get_a_plain_message(columns, features, task, message):
    with pytest.raises(DataError, match=message):
        choose_columns(pd.DataFrame(columns), "y", features, task)
