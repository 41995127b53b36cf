"""A predictions file gives back the rows and cells of its input."""

import csv
import io
from datetime import datetime, timedelta

import openpyxl
import pandas as pd
import pytest
from routes import command, of, trained
from sample_files import Shown, workbook

import dtree
from dtree.export.predictions import predictions_table, read_rows_for, to_csv_bytes, to_xlsx_bytes
from dtree.table.read import read_source

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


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
