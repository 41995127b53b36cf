"""New rows are read as the training rows were, whichever way they come."""

import csv
import io
import json
import random
from contextlib import redirect_stderr, redirect_stdout, suppress
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars
import pytest
from databases import IMPORTS, QueryError, run, sql_answers
from sample_files import Shown, workbook

import dtree
from dtree.cli import main
from dtree.export.predictions import predictions_table, read_rows_for, to_csv_bytes, to_xlsx_bytes
from dtree.export.saved import dumps, loads
from dtree.table.examples import Examples
from dtree.table.new_rows import read_new_rows
from dtree.table.read import ReadOptions, read_source
from dtree.table.read.options import Hints

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def as_csv(rows, separator=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def trained(data, learner=dtree.CARTClassifier, **options):
    X = dtree.read_table(io.BytesIO(data), **options)
    y = X.pop("y")
    return learner().fit(X, y)


def exported(model):
    names = {}
    exec(dtree.export_python(model), names)
    return names["predict"]


def command(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        assert main([*map(str, arguments)]) == 0
    return out.buffer.getvalue().decode(), err.getvalue()


def routes(model, data, folder, separator=",", encoding="utf-8"):
    """The answers for a file with a column y, by every way that there is to get them."""
    dtree.save(model, folder / "model.json")
    (folder / "new").write_bytes(data)
    loaded, classes = dtree.load(folder / "model.json"), model.schema.classes
    printed = command("predict", folder / "model.json", folder / "new")[0]
    tested = read_new_rows(model.schema, data, with_target=True).frame
    test = Examples.encode(model.schema, tested, tested["y"])
    table = dtree.read_table(io.BytesIO(data), encoding=encoding, header=True)
    answers = {
        "file": predictions_table(model, read_rows_for(model, data).frame)["predicted y"],
        "command": [row["predicted y"] for row in csv.DictReader(io.StringIO(printed))],
        "test file": [classes[k] for k in model.predictions(test.X)],
        "read_table": loaded.predict(table.reindex(columns=model.schema.names)),
    }
    if not data.startswith(b"PK"):
        rows = [*csv.DictReader(io.StringIO(data.decode(encoding)), delimiter=separator)]
        answers["text"] = model.predict(pd.DataFrame(rows))
        answers["python"] = map(exported(loaded), rows)
    return {route: list(found) for route, found in answers.items()}


def assert_all_answer(model, cells, expected, folder, encoding="utf-8"):
    data = cells
    if not isinstance(cells, bytes):
        data = as_csv([["x", "y"], *zip(cells, expected, strict=True)], encoding=encoding)
    found = routes(model, data, folder, encoding=encoding)
    assert found == {route: list(expected) for route in found}


def of(cells, classes, encoding="utf-8"):
    return as_csv([["x", "y"], *zip(cells, classes, strict=True)], encoding=encoding)


HALVES = ["early"] * 6 + ["late"] * 6
FIRSTS = [f"01/{month:02}/2024" for month in range(1, 13)]


@pytest.mark.parametrize(("day", "options"), [(15, {}), (10, {"day_first": True})])
def test_dates_keep_the_training_order(day, options, tmp_path):
    cells = [f"{day}/{month:02}/2024" for month in range(1, 13)]
    assert_all_answer(trained(of(cells, HALVES), **options), FIRSTS, HALVES, tmp_path)


def test_years_keep_the_training_century(tmp_path):
    model = trained(of(["3/25/35", "3/25/60", "3/25/85", "3/25/05"], "aabb"))
    assert_all_answer(model, ["3/25/36"], "a", tmp_path)


def test_numbers_keep_the_training_decimal_mark(tmp_path):
    model = trained(of(["0,4", "1,124", "3,2", "6,8", "7,5"], ["no"] * 3 + ["yes"] * 2))
    assert_all_answer(model, ["1,250", "2,500", "7,125"], ["no", "no", "yes"], tmp_path)
    assert_all_answer(model, ["1.5", "7.5"], ["no", "yes"], tmp_path)


def test_a_file_that_plainly_has_another_spelling_is_read_in_its_own():
    model = trained(b"a,b,y\n1.5,1.5,no\n1.5,900.5,yes\n")
    frame = read_rows_for(model, b"a;b\n1,5;1,250\n").frame
    assert frame.iloc[0].tolist() == [1.5, 1.25]
    frame = read_rows_for(model, b"a;b\n1;1,250\n", options=ReadOptions(decimal=",")).frame
    assert frame.iloc[0].tolist() == [1, 1.25]


def test_one_stray_cell_changes_no_other_and_is_said():
    model = trained(of(["0,4", "7,5"], "ab"))
    with pytest.warns(UserWarning, match="another decimal mark"):
        assert read_rows_for(model, b"x\n1,250\n7.5\n").frame["x"].tolist() == [1.25, 7.5]
    with pytest.warns(UserWarning, match="read in its own"):
        assert read_rows_for(model, b"x\n1,250\n7.5\n8.5\n").frame["x"][0] == 1250


def test_a_saved_model_needs_only_the_columns_that_it_reads():
    model = loads(dumps(trained(b"x,mail,y\n1,p,a\n9,p,b\n")))
    assert model.predict(pd.DataFrame({"x": [9]})).tolist() == ["b"]
    for rows in (b"x\n9\n", b"9,q\n"):
        assert predictions_table(model, read_rows_for(model, rows).frame)["predicted y"][0] == "b"


def test_percentages_keep_the_training_scale(tmp_path):
    classes = ["no"] * 20 + ["yes"] * 20
    cells = [[Shown(n / 100, "0%"), y] for n, y in enumerate(classes)]
    sheet, text = workbook(Data=[["x", "y"], *cells]), of([f"{n}%" for n in range(40)], classes)
    assert_all_answer(trained(sheet), text, classes, tmp_path)
    assert_all_answer(trained(text), sheet, classes, tmp_path)


def test_a_marker_set_by_hand_stays_a_blank(tmp_path):
    model = trained(of([1, 2, 8, 9, -999, -999], "aabbbb"), missing=["-999"])
    assert_all_answer(model, ["-999", "", "-999.0", "1"], "bbba", tmp_path)
    assert model.predict(np.array([[-999], [1]])).tolist() == ["b", "a"]
    assert exported(model)({"x": -999}) == "b"


def test_an_encoding_set_by_hand_is_kept(tmp_path):
    cells = ["£588.50", "£12.00", "£900.00"]
    model = trained(of(cells, "bab", "cp850"), encoding="cp850")
    assert_all_answer(model, cells, "bab", tmp_path, "cp850")


def test_true_and_false_in_any_form(tmp_path):
    answers = ["yes"] * 3 + ["no"] * 4
    model = trained(data := of(["TRUE"] * 3 + ["FALSE"] * 4, answers))
    assert model.predict(pd.read_csv(io.BytesIO(data))).tolist() == answers
    for true, false in (("true", "false"), (1, 0)):
        assert_all_answer(model, [true] * 3 + [false] * 4, answers, tmp_path)
    assert [exported(model)({"x": cell}) for cell in (True, 0)] == ["yes", "no"]


def test_score_matches_classes_and_says_when_it_cannot():
    X = [[0], [1], [2], [3]]
    model = dtree.CARTClassifier().fit(X, [0, 0, 1, 1])
    assert model.score(X, [False, False, True, True]) == 1
    with pytest.warns(UserWarning, match='never saw: "no", "yes"'):
        model.score(X, ["no", "no", "yes", "yes"])


def test_merged_spellings_stay_merged(tmp_path):
    cells = ["Premium", "Premium", "premium", *["Basic"] * 4]
    assert_all_answer(trained(of(cells, "aaabbbb")), cells, "aaabbbb", tmp_path)


def test_a_code_matches_without_its_zeros_unless_training_had_both(tmp_path):
    codes = {"types": {"x": "category"}}
    assert_all_answer(trained(of(["01", "01", "02"], "aab"), **codes), ["2"], "b", tmp_path)
    model = trained(of(["01", "01", "02", "2"], "aabc"), dtree.ID3Classifier, **codes)
    assert_all_answer(model, ["2", "02"], "cb", tmp_path)


def test_a_column_named_by_a_number():
    X = pd.DataFrame({2023: [1, 2, 8, 9]})
    model = dtree.CARTClassifier().fit(X, list("aabb"))
    assert list(map(exported(model), X.to_dict("records"))) == list("aabb")


def test_a_category_never_seen_gets_the_nodes_answer_and_is_said(tmp_path):
    model = trained(of(["red"] * 3 + ["blue"] * 2, "aaabb"))
    assert_all_answer(model, ["green", "pink"], "aa", tmp_path)
    assert "never saw" in command("predict", tmp_path / "model.json", tmp_path / "new")[1]
    for predict in (
        lambda: model.predict(pd.DataFrame({"x": ["green"]})),
        lambda: exported(model)({"x": "green"}),
        lambda: read_rows_for(model, b"x\ngreen\n"),
    ):
        with pytest.warns(UserWarning, match="never saw"):
            predict()


def test_a_polars_frame_is_matched_by_name():
    X = polars.DataFrame({"a": [1, 2, 8, 9], "b": [9, 8, 2, 1], "c": list("ppqq")})
    model = dtree.CARTClassifier().fit(X, polars.Series(list("aabb")))
    assert model.schema.names == ("a", "b", "c")
    assert model.predict(X.select("c", "b", "a")).tolist() == list("aabb")


def test_the_training_workbook_is_tested_on_its_other_sheet():
    data = workbook(Train=[["x", "y"], [1, "a"], [9, "b"]], Test=[["x", "y"], [2, "a"]])
    schema, hints = trained(data).schema, Hints(not_sheet="Train")
    assert read_new_rows(schema, data, with_target=True, hints=hints).options.sheet == "Test"
    chosen = ReadOptions(sheet="Train")
    assert len(read_new_rows(schema, data, "", chosen, with_target=True, hints=hints).frame) == 2


def test_measurements_held_as_text_are_numbers_and_codes_are_not():
    def kind(cells):
        X = pd.DataFrame({"x": cells})
        return dtree.CARTClassifier().fit(X, np.arange(len(X)) % 2).schema.features[0].kind

    model = dtree.CARTClassifier().fit(
        pd.DataFrame({"x": ["1.5", "2.5", " ", "8.5", "9.5"]}), list("aaabb")
    )
    assert model.predict(pd.DataFrame({"x": [9.0]})).tolist() == ["b"]
    assert kind(["2024-01-02", "2024-03-04"]) == "date"
    for codes in (["01", "02", "10"], pd.Categorical(["1.5", "2.5"]), ["0", "1", "2"] * 5):
        assert kind(codes) == "category"


AS_TYPED = [
    ["name", "age", "empty", "pay", "when", "phone"],
    ["Ann", "unknown", "", "unknown", "", ""],
    ["Bo", "44", "", "about 4000", "01/12/2024", "+44 20 0000"],
    ["", "", "", "", "", ""],
    ["=1+1", "?", "", "-", " 2024-01-02", "007"],
    ["name", "age", "empty", "pay", "when", "phone"],
    ["'=1", "20", "", "1.50", "", "#N/A"],
]


def signed_model():
    X = pd.DataFrame({"age": [20, 50], "pay": [1.5, 2], "when": pd.to_datetime(["2024", "2025"])})
    return dtree.CARTClassifier().fit(X, ["-ve", "+ve"])


@pytest.mark.parametrize("last", [["Mary Ann Smith", *[""] * 5], ["Total", "64", *[""] * 4]])
def test_predictions_return_every_row_and_cell_as_typed(last):
    model, rows = signed_model(), [*AS_TYPED, last]
    data = to_csv_bytes(pd.DataFrame(rows[1:], columns=rows[0]))
    table = predictions_table(model, read_rows_for(model, data).frame)
    assert table["predicted y"][1] == "+ve"

    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx_bytes(table))).active
    cells = [["" if cell.value is None else str(cell.value) for cell in row] for row in sheet]
    assert [row[:6] for row in cells] == rows
    assert [row[6] for row in cells[1:]] == table["predicted y"].tolist()
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}

    written = [*csv.reader(io.StringIO(to_csv_bytes(table).decode("utf-8-sig")))]
    guarded = {"+44 20 0000": "'+44 20 0000", "=1+1": "'=1+1", "'=1": "''=1"}
    assert [row[:6] for row in written] == [[guarded.get(c, c) for c in row] for row in rows]
    assert written[2][6] == "'+ve"
    again = read_source(to_csv_bytes(table)).frame
    assert {"=1+1", "'=1"} <= set(again["name"]) and set(again["predicted y"]) <= {
        "+ve",
        "-ve",
        "predicted y",
    }


def test_a_workbooks_cells_come_back_in_their_own_types(tmp_path):
    row = [44, Shown(0.125, "0.0%"), datetime(2024, 1, 2), "44", timedelta(hours=30)]
    dtree.save(signed_model(), tmp_path / "m.json")
    (tmp_path / "in.xlsx").write_bytes(workbook(Data=[["age", "pay", "when", "id", "took"], row]))
    command("predict", tmp_path / "m.json", tmp_path / "in.xlsx", "--output", tmp_path / "out.xlsx")
    _, values = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert values[:6] == (44, 0.125, *row[2:], "+ve")
    printed = command("predict", tmp_path / "m.json", tmp_path / "in.xlsx")[0]
    assert printed.splitlines()[1].startswith("44,12.5%,2024-01-02,44,")


def test_unnamed_and_repeated_columns_come_back_as_they_were():
    model = trained(of([1, 9], "ab"))
    table = predictions_table(model, read_rows_for(model, b",X,,n,n\n0,9,,1,2\n").frame)
    assert to_csv_bytes(table).splitlines()[1].startswith(b"0,9,,1,2,b,")
    assert list(table)[:6] == ["", "X", "", "n", "n", "predicted y"]


def test_dates_in_the_other_order_are_said():
    model = trained(of(["01/02/2024", "03/04/2024"], "ab"))
    with pytest.warns(UserWarning, match="another order"):
        model.predict(pd.DataFrame({"x": ["25/03/2024"]}))


@pytest.mark.parametrize(
    ("low", "high"),
    [("1,200", "12,500"), ("0,4", "7,125"), ("8:00 AM", "1:05 PM"), ("New York", "San Diego")],
)
def test_a_lone_column_without_a_header_is_not_split(low, high):
    model = trained(of([low, high], "ab"))
    for rows, answers in (([high, low], ["b", "a"]), ([high], ["b"])):
        frame = read_rows_for(model, "\n".join(rows).encode()).frame
        assert (frame.shape[1], model.predict(frame).tolist()) == (1, answers)


@pytest.mark.parametrize("first", ["x,,", ",,"])
def test_a_sparse_first_row_without_a_header_is_kept(first):
    model = trained(b"a,b,c,y\nx,p,1,no\nz,q,2,yes\n")
    assert len(read_rows_for(model, f"Title\n{first}\nz,q,2\nx,p,1\n".encode()).frame) == 3


@pytest.mark.parametrize(
    ("table", "rows", "options"),
    [
        (b"g,n,y\nNA,1,a\nEU,1,b\nEU,1,b\n", b"g,n\nNA,NA\nEU,1\n", {}),
        (b"g,y\n2,a\n02,b\n", b"g\n2\n02\n", {"types": {"g": "category"}}),
        (b"g,y\n8:30,a\n13:00,b\n", b"g\n8:30\n13:00\n", {"types": {"g": "category"}}),
    ],
)
def test_what_read_table_merged_or_converted_is_read_again_for_the_model(table, rows, options):
    model, X = trained(table, **options), dtree.read_table(io.BytesIO(rows))
    assert model.predict(X).tolist() == ["a", "b"]
    assert model.predict(X[::-1]).tolist() == ["b", "a"]


def test_renumbered_rows_are_still_read_as_in_training():
    model = trained(of([f"15/{month:02}/2024" for month in range(1, 13)], HALVES))
    X = dtree.read_table(io.BytesIO(of(FIRSTS, HALVES)))
    assert model.predict(X[5:].reset_index(drop=True)).tolist() == HALVES[5:]


def test_a_model_without_a_record_takes_the_values_as_they_were_read():
    model = dtree.CARTClassifier().fit(pd.DataFrame({"x": [1.0, 7.0]}), ["a", "b"])
    assert model.predict(dtree.read_table(io.BytesIO(b"x;k\n1,250;a\n"))).tolist() == ["a"]


def test_values_changed_after_reading_are_the_ones_shown():
    model = signed_model()
    frame = read_rows_for(model, b"age,pay,when\n20,1,\n21,1,\n").frame
    assert predictions_table(model, frame[1:])["age"].tolist() == ["21"]
    frame["age"] += 40
    assert predictions_table(model, frame)["age"].tolist() == [60, 61]


def test_a_blank_line_is_a_row_only_in_a_file_of_one_column():
    model = trained(of([1, 9], "ab"))
    assert len(read_rows_for(model, b"x\n1\n\n9\n").frame) == 3
    assert len(read_rows_for(model, b"Title\n\nx,z\n1,a\n\n,\n9,b\n\n").frame) == 3


def test_a_version_1_model_keeps_its_century():
    saved = json.loads(dumps(trained(of(["2010-01-01", "2060-01-01"], "ab"))))
    for feature in saved["schema"]["features"]:
        del feature["spelling"], feature["ordered"], feature["read"]
    model = loads(json.dumps(saved | {"version": 1}))
    assert model.predict(read_rows_for(model, b"x\n3/25/58\n").frame).tolist() == ["b"]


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


def test_the_command_writes_sql_for_a_database(tmp_path):
    (tmp_path / "t.csv").write_bytes(data := of(["0,4", "3,2", "", "6,8", "7,5"], "aabbb"))
    command("fit", tmp_path / "t.csv", "--output", tmp_path / "t.sql", "--dialect", "sqlite")
    assert run((tmp_path / "t.sql").read_text(), data.decode(), "sqlite") == list("aabbb")
