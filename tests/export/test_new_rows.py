"""New rows are read as the training rows were, whichever way they come."""

import io
import json

import numpy as np
import pandas as pd
import polars
import pytest
from databases import run
from routes import assert_all_answer, command, exported, of, trained
from sample_files import Shown, workbook

import dtree
from dtree.export.predictions import predictions_table, read_rows_for
from dtree.export.saved import dumps, loads
from dtree.table.new_rows import read_new_rows
from dtree.table.read import ReadOptions
from dtree.table.read.options import Hints

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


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


def test_a_version_1_model_keeps_its_century():
    saved = json.loads(dumps(trained(of(["2010-01-01", "2060-01-01"], "ab"))))
    for feature in saved["schema"]["features"]:
        del feature["spelling"], feature["ordered"], feature["read"]
    model = loads(json.dumps(saved | {"version": 1}))
    assert model.predict(read_rows_for(model, b"x\n3/25/58\n").frame).tolist() == ["b"]


def test_the_command_writes_sql_for_a_database(tmp_path):
    (tmp_path / "t.csv").write_bytes(data := of(["0,4", "3,2", "", "6,8", "7,5"], "aabbb"))
    command("fit", tmp_path / "t.csv", "--output", tmp_path / "t.sql", "--dialect", "sqlite")
    assert run((tmp_path / "t.sql").read_text(), data.decode(), "sqlite") == list("aabbb")
