import numpy as np
import pandas as pd
import pytest

from dtree.errors import DataError
from dtree.table.datasets import DATASETS, load_frame
from dtree.table.guesses import guess_target, guess_task, likely_targets, unhelpful_columns
from dtree.table.read import Reading, ReadOptions, read_source
from dtree.table.roles import Roles, choose_columns, no_target_words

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


def read(text):
    return read_source(text.replace(" / ", "\n").encode(), "t.csv").frame


@pytest.mark.parametrize(
    ("names", "target"),
    [
        ("type a b c", "type"),
        ("a default b c", "default"),
        ("fruit_label a b c", "fruit_label"),
        ("a default b y", "y"),
        ("a type b c", "c"),
        ("a travel_class b c", "c"),
    ],
)
def test_a_target_is_known_by_its_name_and_place(names, target):
    frame = pd.DataFrame({name: np.arange(N) % (3 + n) for n, name in enumerate(names.split())})
    best, *others = likely_targets(frame)
    assert best == target and len(others) == 2
    assert frame.columns[-1] in (best, *others)


@pytest.mark.parametrize("n_rows", [33, 44, 2200])
def test_a_last_column_of_22_classes_is_the_target(n_rows):
    crops = [f"crop {n % 22}" for n in range(n_rows)]
    assert guess_target(pd.DataFrame({"wet": np.arange(n_rows) % 2, "crop": crops})) == "crop"


@pytest.mark.parametrize(
    "times",
    [pd.to_timedelta(np.arange(N) % 4, "h"), pd.period_range("2024-01", periods=N, freq="M")],
)
def test_a_time_is_neither_a_target_nor_an_id(times):
    frame = PEOPLE[["income", "buys"]].assign(outcome=times)
    assert likely_targets(frame) == ["buys", "income"]
    assert unhelpful_columns(frame, "buys") == {}


@pytest.mark.parametrize("name", DATASETS)
def test_the_guesses_suit_the_bundled_tables(name):
    frame, target = load_frame(name), DATASETS[name].target
    assert guess_target(frame) == target
    assert not unhelpful_columns(frame, target) and not no_target_words(frame[target])


def test_a_rare_none_is_no_target_and_a_frequent_one_is_a_class():
    frame = read("x,y / 1,no / 2,no / 8,yes / 9,yes / 7,None")
    chosen = choose_columns(frame, "y", ["x"], "classification")
    assert (chosen.examples.schema.classes, chosen.kept.tolist()) == (("no", "yes"), [0, 1, 2, 3])
    kept = choose_columns(frame, "y", ["x"], "classification", Roles(all_classes=True))
    assert len(kept.examples.schema.classes) == 3
    for counts in ([15, 45, 40], [1, 1, 1], [1, 9, 0]):
        assert not no_target_words(pd.Series(["none", "mild", "severe"]).repeat(counts))


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("animal", ["ant", "bat", "cat", "dog", "eel", "fox", "gnu", "hen"], True),
        ("", [4, 0, 7, 2, 5, 1, 6, 3], True),
        ("", [41, 9, 77, 20, 5, 13, 60, 32], True),
        ("dose", [4, 0, 7, 2, 5, 1, 6, 3], False),
        ("patient_id", [f"P{n // 2}" for n in range(60)], True),
        ("patient_id", [n // 2 for n in range(60)], True),
        ("shop_id", [f"S{n % 12}" for n in range(600)], False),
        ("county", [f"C{n % 30}" for n in range(600)], False),
    ],
)
def test_a_column_that_names_the_rows_is_left_out(name, values, is_id):
    rows = [f"{value},{n % 3},{'ab'[n % 2]}" for n, value in enumerate(values)]
    frame = read(" / ".join([f"{name},fur,mammal", *rows]))
    assert list(unhelpful_columns(frame, "mammal")) == [frame.columns[0]] * is_id


def test_the_columns_that_a_file_marks_are_left_out():
    frame = PEOPLE[["income", "day", "buys", "paid"]]
    marks = {"declared_weight": "paid", "declared_meta": ("day",)}
    reading = Reading(frame, (), "Orange", ReadOptions(), **marks)
    assert list(unhelpful_columns(frame, "buys", reading)) == ["day", "paid"]


def test_roles_reach_the_examples_with_the_frames_attrs():
    frame = read("size,n,who,y / M,2,a,p / S,0,a,q / L,,b,p / S,3,,q / L,1,b,q / M,1,,p / S,1,b,p")
    frame.attrs["mark"] = 1
    roles = Roles("n", "who", {"size": ["S", "M", "L", "XL"]})
    chosen = choose_columns(frame, "y", list(frame), "classification", roles)
    data, [size] = chosen.examples, chosen.examples.schema.features
    assert (size.categories, size.ordered) == (("S", "M", "L", "XL"), True)
    assert (data.weights.tolist(), data.groups.tolist()) == ([2, 3, 1, 1, 1], [0, 2, 1, 3, 1])
    assert chosen.notes == ["Left out 2 rows whose weight is 0 or blank."]
    assert chosen.X.attrs["mark"] == chosen.y.attrs["mark"] == 1


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        (Roles(weight="size"), "must hold numbers"),
        (Roles(weight="debt"), "negative in row 2"),
        (Roles(weight="zero"), "0 or blank in every row"),
        (Roles(key="zero"), "same in every row"),
        (Roles(key="y"), "is the target"),
        (Roles(key="absent"), "no column"),
        (Roles(orders={"size": ["S"]}), 'lacks "M"'),
        (Roles(orders={"size": ["S", "M", "S"]}), "twice"),
        (Roles(orders={"debt": ["1", "-1"]}), "order already"),
    ],
)
def test_an_unusable_role_gets_a_plain_message(roles, message):
    frame = pd.DataFrame({"size": ["S", "M"], "debt": [1, -1], "zero": 0, "y": ["a", "b"]})
    with pytest.raises(DataError, match=message):
        choose_columns(frame, "y", list(frame), "classification", roles)
