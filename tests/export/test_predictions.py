import csv
import io

import pandas as pd
import pytest

import dtree
from dtree.export.predictions import predictions_table, read_rows_for, to_csv_bytes
from dtree.table.examples import Examples
from dtree.table.new_rows import read_new_rows

X = pd.DataFrame({"Sky Colour": ["Dark blue", "NA", "7", "7"], "wind": [1, 1, 1, 9]})
MODEL = dtree.ID3Classifier().fit(X, pd.Series([1, 2, 3, 4], name="kind"))


@pytest.mark.parametrize(
    ("text", "answers", "note"),
    [
        ("WIND,sky colour\n1,darkBLUE\n9,7.0\n", [1, 4], 'Took the column "WIND" as "wind"'),
        ("Sky Colour,wind\nNA,NA\n7,9\n", [2, 4], "as missing"),
        ("Sky Colour,WIND\nDark blue,\n", [1], "Took the column"),
        ("Dark blue,1\n7,9\n", [1, 4], "no header"),
        ("7,9,4\n", [4], "no header"),
        ("Sky Colour,wind\nred,1\nred,1\n7,9\n", [1, 1, 4], "2 cells with a value that training"),
    ],
)
def test_new_rows_match_the_training_table(text, answers, note):
    reading = read_rows_for(MODEL, text.encode(), "new.csv")
    assert predictions_table(MODEL, reading.frame)["predicted kind"].tolist() == answers
    assert note in " ".join(reading.notes)


@pytest.mark.parametrize("text", ["Sky Colour,gust\n7,1\n", "a,b\n7,1\n", "7\n7\n"])
def test_a_missing_column_is_named(text):
    with pytest.raises(dtree.DataError, match=r'lacks.*"wind"'):
        read_rows_for(MODEL, text.encode())


def test_a_test_file_brings_its_target():
    data = b"KIND,Sky Colour,wind\n4.0,7,9\n2,7,1\n"
    frame = read_new_rows(MODEL.schema, data, with_target=True).frame
    assert Examples.encode(MODEL.schema, frame, frame["kind"]).y.tolist() == [3, 1]
    with pytest.raises(dtree.DataError, match='"kind"'):
        read_new_rows(MODEL.schema, b"Sky Colour,wind\n7,9\n", with_target=True)


def test_other_columns_come_back_as_typed():
    frame = read_rows_for(MODEL, b"id,predicted kind,Sky Colour,wind\n007,mine,7,9\n").frame
    row = predictions_table(MODEL, frame).iloc[0]
    assert row[["id", "predicted kind", "predicted kind (2)", "P(4)"]].tolist() == [
        "007", "mine", 4, 1,
    ]  # fmt: skip


def test_formulas_stay_text_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=A1": ["-3", "-2+3", " @x", "是"], "n": [-3, 1, 2, 3]})
    data = to_csv_bytes(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert rows == [["'=A1", "n"], ["-3", "-3"], ["'-2+3", "1"], ["' @x", "2"], ["是", "3"]]


def test_a_header_alone_is_refused():
    with pytest.raises(dtree.DataError, match="no rows"):
        read_rows_for(MODEL, b"Sky Colour,wind\n")


def test_a_model_of_a_file_without_a_header_reads_that_file():
    data = b"a,1,5\nb,2,6\na,1,7\nb,2,8\n"
    table = dtree.read_table(io.BytesIO(data), header=False)
    model = dtree.CARTClassifier().fit(table.iloc[:, 1:], table.iloc[:, 0])
    for rows in (data, b"1,5\n2,6\n1,7\n2,8\n"):
        assert model.predict(read_rows_for(model, rows).frame).tolist() == [*"abab"]
