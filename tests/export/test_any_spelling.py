"""Random tables in random spellings: any of their rows get the same answers by every route."""

import io
import random
from contextlib import suppress
from datetime import datetime, timedelta

import pandas as pd
import pytest
from databases import IMPORTS, QueryError, sql_answers
from routes import as_csv, routes, trained

import dtree

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def grouped(value, mark, gap):
    return f"{value:,.3f}".translate(str.maketrans({",": gap, ".": mark}))


def random_file(rng):
    """A table's true values, and the same as cells in spellings drawn at random."""
    mark, gap = rng.choice([(".", ","), (",", "."), (",", " "), (".", "")])
    order = rng.choice(
        ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y %I:%M %p", "%d %b %Y", "%Y/%m/%d"]
    )
    dress = rng.choice(["{}", "£{}", "{} €", "{}%"])
    blank = rng.choice(["", "?", "NA", "n/a", "-999"])
    labels = rng.choice([["Red", "Dark green", "Café"], ["AA", "Aa", "aa"], ["TRUE", "FALSE"]])
    n = 40
    truth = pd.DataFrame(
        {
            "size": [0.5] + [rng.randrange(1000, 9999) / 1000 for _ in range(n - 1)],
            "price": [0.5] + [rng.randrange(10**7) / 1000 for _ in range(n - 1)],
            "count": [rng.randrange(900, 3000) for _ in range(n)],
            "day": [datetime(1958, 1, 25)]
            + [datetime(*map(rng.randrange, (1959, 1, 1), (2005, 13, 14))) for _ in range(n - 1)],
            "took": [timedelta(minutes=rng.randrange(1400)) for _ in range(n)],
            "kind": [labels[row % len(labels)] for row in range(n)],
        }
    )  # fmt: skip
    write = {
        "size": lambda value: grouped(value, mark, gap),
        "price": lambda value: dress.format(grouped(value, mark, gap)),
        "count": lambda value: f"{value:,.0f}".replace(",", gap),
        "day": lambda value: value.strftime(order),
        "took": lambda value: f"{value.seconds // 3600}:{value.seconds // 60 % 60:02}",
        "kind": lambda value: (
            f" {value.upper()}" if "Red" in labels and rng.random() < 0.1 else value
        ),
    }
    truth = truth.mask([[row > 3 and rng.random() < 0.1 for _ in write] for row in range(n)])
    rows = [
        [blank if pd.isna(row[name]) else write[name](row[name]) for name in write]
        for row in truth.to_dict("records")
    ]
    return truth, rows, {"missing": [blank]} if blank == "-999" else {}


@pytest.mark.parametrize("seed", range(40))
def test_any_rows_of_a_table_get_their_own_answers_by_every_route(seed, tmp_path):
    rng = random.Random(seed)
    truth, rows, options = random_file(rng)
    y = [rng.choice("abc") for _ in rows]
    names, rows = [*truth, "y"], [[*row, answer] for row, answer in zip(rows, y, strict=True)]
    layout = rng.choice(",;\t|"), rng.choice(["utf-8", "utf-16", "cp1252"])
    learner = rng.choice([dtree.CARTClassifier, dtree.ID3Classifier, dtree.C45Classifier])
    data = as_csv([names, *rows], *layout)
    table = dtree.read_table(io.BytesIO(data), **options)
    for name in truth.select_dtypes(exclude="str"):
        pd.testing.assert_series_equal(table[name], truth[name], check_dtype=False)
    model = trained(data, learner, **options)
    expected = model.predict(truth)
    for size in (1, 3, 12):
        some = rng.sample(range(len(rows)), size)
        found = routes(
            model, as_csv([names, *(rows[row] for row in some)], *layout), tmp_path, *layout
        )
        assert found == dict.fromkeys(found, expected[some].tolist())


@pytest.mark.parametrize(("dialect", "storage"), IMPORTS)
def test_sql_on_any_rows_answers_the_same_or_fails(dialect, storage):
    n_answered = 0
    for seed in range(12):
        rng = random.Random(seed)
        truth, rows, options = random_file(rng)
        rows = [[*truth, "y"], *([*row, rng.choice("abc")] for row in rows)]
        table = dtree.read_table(io.BytesIO(as_csv(rows)), **options)
        features = ["kind", rng.choice(["size", "price", "count", "day"])]
        learner = rng.choice([dtree.CARTClassifier, dtree.ID3Classifier, dtree.C45Classifier])
        model = learner().fit(table[features], table["y"])
        for size in (1, 3, 40):
            some = rng.sample(range(len(truth)), size)
            text = as_csv([rows[0], *(rows[1 + row] for row in some)]).decode()
            with suppress(QueryError):
                found = sql_answers(model, text, dialect, storage)
                assert found == model.predict(truth.iloc[some]).tolist(), (seed, text)
                n_answered += 1
    assert n_answered >= 12
