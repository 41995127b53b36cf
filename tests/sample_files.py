"""A small file of each format, for the reader's tests."""

import io
import zipfile
from datetime import datetime
from struct import pack
from typing import NamedTuple

import numpy as np
import openpyxl
import pandas as pd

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


class Shown(NamedTuple):
    value: float
    number_format: str


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([cell.value if isinstance(cell, Shown) else cell for cell in row])
            for column, cell in enumerate(row, 1):
                if isinstance(cell, Shown):
                    sheet.cell(sheet.max_row, column).number_format = cell.number_format
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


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


def old_workbook(cells, number_format=0):
    """An XLS file of {(row, column): text or number}, since no maintained library writes one."""

    def record(kind, body=b""):
        return pack("<HH", kind, len(body)) + body

    def start(part):
        return record(0x809, pack("<HH12x", 0x600, part))

    def cell(place, value):
        if isinstance(value, str):
            return record(0x204, pack("<HHHHx", *place, 0, len(value)) + value.encode())
        return record(0x203, pack("<HHHd", *place, 0, value))

    end, last, free = record(0xA), -2, -1
    style = record(0xE0, pack("<HHH14x", 0, number_format, 0xFFF5))  # of every cell
    stream = start(5) + style + record(0x85, pack("<IHBx", 64, 0, 4) + b"Data") + end
    stream += start(0x10) + b"".join(cell(*item) for item in cells.items()) + end

    def entry(name, kind, child, sector, size):
        name = f"{name}\0".encode("utf-16-le")
        return pack("<64sHBB3i36xiQ", name, len(name), kind, 1, free, free, child, sector, size)

    # The container: a header, a table that chains the sectors, a directory, and the stream.
    header = bytes.fromhex("d0cf11e0a1b11ae1") + pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += pack("<10i", 0, 1, 1, 0, 4096, last, 0, last, 0, 0)
    chain = pack("<10i", -3, last, *range(3, 10), last)
    directory = entry("Root Entry", 5, 1, last, 0) + entry("Workbook", 2, free, 2, 4096)
    sectors = [header.ljust(512, b"\xff"), chain.ljust(512, b"\xff"), directory.ljust(512, b"\0")]
    return b"".join(sectors) + stream.ljust(4096, b"\0")


XLS_CELLS = {(0, 0): "size", (0, 1): "kind", (1, 0): 1.5, (1, 1): "a", (2, 0): 2, (2, 1): "b"}
