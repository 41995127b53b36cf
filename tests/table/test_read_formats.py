"""Workbooks, ARFF, Orange, Parquet and archives."""

import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sample_files import ARFF, CSV, ORANGE, ROWS, XLS_CELLS, old_workbook, parquet, workbook, zipped

from dtree.errors import DataError
from dtree.table import limits
from dtree.table.read import ReadOptions, read_source


def test_workbook_is_told_by_content_and_its_table_is_found():
    data = workbook(Cover=[["Hello"]], Data=ROWS, Other=[["a", "b"], [1, 2]])
    reading = read_source(data, "misnamed.csv")
    assert (reading.format, reading.options.sheet) == ("XLSX", "Data")
    assert reading.sheets == ("Cover", "Data", "Other")
    assert reading.frame["size"].tolist() == [1.125, 2]
    assert reading.frame["day"].tolist() == [pd.Timestamp("2024-01-02"), pd.NaT]
    assert list(read_source(data, options=ReadOptions(sheet="Other")).frame) == ["a", "b"]
    forced = read_source(data, options=ReadOptions(types={"code": "category"}))
    assert forced.frame["code"].tolist() == ["1", "2"]
    with pytest.raises(DataError, match="no sheet"):
        read_source(data, options=ReadOptions(sheet="Absent"))


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ1000000"] = "a", 1
    book.save(file := io.BytesIO())
    with pytest.raises(DataError, match="over the limit"):
        read_source(file.getvalue())


def test_old_workbook():
    reading = read_source(old_workbook(XLS_CELLS))
    assert reading.format == "XLS"
    assert reading.frame.to_dict("list") == {"size": [1.5, 2], "kind": ["a", "b"]}


def test_arff():
    frame = read_source(ARFF).frame
    np.testing.assert_array_equal(frame["trip length"], [1.5, np.nan, 0])
    assert frame["sky"].tolist() == ["light, rain", "sunny", "sunny"]
    assert list(frame["sky"].cat.categories) == ["sunny", "light, rain", "fog"]
    assert frame["day"].tolist() == [pd.Timestamp("2024-02-01"), pd.NaT, pd.Timestamp("2024-04-03")]
    with pytest.raises(DataError, match="Line 10 has 2 values"):
        read_source(ARFF + b"1,sunny\n")
    with pytest.raises(DataError, match="Line 10 is not a valid sparse row"):
        read_source(ARFF + b"{-3 1}\n")


def test_orange():
    reading = read_source(ORANGE)
    assert (reading.format, reading.declared_target) == ("Orange", "sold")
    assert list(reading.frame) == ["size", "grade", "sold"]
    assert list(reading.frame["grade"].cat.categories) == ["very low", "high"]
    assert reading.frame["sold"].tolist() == ["0", "1"]


def test_one_letter_data_is_not_taken_for_orange():
    assert len(read_source(b"a\tb\nc\td\nm\tw\nc\tc\n").frame) == 3


def test_parquet():
    expected = {
        "size": [1.5, np.nan],
        "n": [1, np.nan],
        "grade": pd.Categorical(["high", "low"], ["low", "high"]),
        "word": pd.Categorical(["b", None]),
        "flag": pd.Categorical(["True", "False"]),
        "day": np.array(["2024-01-02", "NaT"], "datetime64[us]"),
    }
    reading = read_source(parquet())
    pd.testing.assert_frame_equal(reading.frame, pd.DataFrame(expected))
    assert len(reading.notes) == 2


def test_parquet_columns_keep_their_cells_beside_nested_ones():
    columns = {"a": [{"b": 1, "c": "x"}], "a.b": [2], "list": [[3, 4]], "c": ["y"]}
    frame = read_source(pd.DataFrame(columns).to_parquet()).frame
    assert frame.to_dict("list") == {"a.b": [2], "c": ["y"]}


def test_archives():
    for packed in (gzip.compress(CSV), zipped(one=CSV)):
        pd.testing.assert_frame_equal(read_source(packed).frame, read_source(CSV).frame)
    with pytest.raises(DataError, match="holds 2 files"):
        read_source(zipped(train=CSV, test=CSV))


def test_the_size_limit_holds_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 20_000)
    repeated = pd.DataFrame({"text": ["x" * 100] * 1_000}).to_parquet()
    for packed in (gzip.compress(CSV * 1_000), zipped(one=CSV * 1_000), repeated):
        with pytest.raises(DataError, match="Unpacked"):
            read_source(packed)
