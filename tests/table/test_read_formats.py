"""Workbooks, ARFF, Orange, Parquet and archives, whole and damaged."""

import gzip
import io
import random
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from dtree.errors import DataError
from dtree.table import limits
from dtree.table.read import ReadOptions, read_source

CSV = b'size,kind,day\n1.5,"a, b",2024-01-31\n$2,c,1/2/2024\nNA,C,\n'
ARFF = b"""% a comment
@RELATION trips
@attribute 'trip length' real
@attribute sky {sunny, 'light, rain', "fog"} % another
@attribute day date "dd/MM/yyyy"
@data
1.5, 'light, rain', 01/02/2024
?,sunny,?
{2 03/04/2024}
"""
ORANGE = b"size\tnote\tgrade\tsold\nc\ts\tvery\\ low high\td\n\tignore\t\tclass\n"
ORANGE += b"1\tx\thigh\t0\n?\ty\tvery low\t1\n"
ROWS = [["Report"], [], ["size", "day", "code"], [1.125, datetime(2024, 1, 2), 1], ["2", None, 2]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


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


def test_arff():
    frame = read_source(ARFF).frame
    np.testing.assert_array_equal(frame["trip length"], [1.5, np.nan, 0])
    assert frame["sky"].tolist() == ["light, rain", "sunny", "sunny"]
    assert list(frame["sky"].cat.categories) == ["sunny", "light, rain", "fog"]
    assert frame["day"].tolist() == [pd.Timestamp("2024-02-01"), pd.NaT, pd.Timestamp("2024-04-03")]
    with pytest.raises(DataError, match="Line 10 has 2 values"):
        read_source(ARFF + b"1,sunny\n")


def test_orange():
    reading = read_source(ORANGE)
    assert (reading.format, reading.declared_target) == ("Orange", "sold")
    assert list(reading.frame) == ["size", "grade", "sold"]
    assert list(reading.frame["grade"].cat.categories) == ["very low", "high"]
    assert reading.frame["sold"].tolist() == ["0", "1"]


def test_one_letter_data_is_not_taken_for_orange():
    assert len(read_source(b"a\tb\nc\td\nm\tw\nc\tc\n").frame) == 3


def parquet():
    columns = {
        "size": [1.5, np.inf],
        "n": pd.array([1, None], "Int32"),
        "grade": pd.Categorical(["high", "low"], ["low", "high"]),
        "word": ["b", None],
        "flag": [True, False],
        "day": pd.to_datetime(["2024-01-02", None]),
        "list": [[1], [2]],
    }
    return pd.DataFrame(columns).to_parquet()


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


def damage(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        junk = rng.choice([b"", b'"', b",", b"\n", b"\t", b"{", b"inf", rng.randbytes(2)])
        data[at : at + rng.choice([0, 1, 2, 20])] = junk
    return bytes(data)


@pytest.mark.parametrize("seed", range(6))
def test_damaged_files_give_a_sound_table_or_a_data_error(seed):
    sample = [CSV, ARFF, ORANGE, workbook(Data=ROWS), parquet(), gzip.compress(CSV)][seed]
    rng = random.Random(seed)
    for _ in range(40):
        try:
            frame = read_source(damage(sample, rng)).frame
        except DataError as error:
            # Text has no parser that can fail obscurely, so its messages must all be our own.
            assert seed > 2 or "damaged" not in str(error)
            continue
        assert len(frame) and frame.columns.is_unique
        assert set(map(str, frame.dtypes)) <= {"int64", "float64", "datetime64[us]", "category"}
        assert not np.isinf(frame.select_dtypes("float").to_numpy()).any()
