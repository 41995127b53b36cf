"""Orange's .tab: tab-separated, under three header lines of names, types and flags."""

import re
from dataclasses import replace
from itertools import islice, zip_longest

from dtree.errors import DataError
from dtree.table.read.cells import RawColumn, RawTable, to_columns
from dtree.table.read.delimited import checked_rows, lines_of
from dtree.table.read.options import ColumnType, ReadOptions
from dtree.wording import quote

_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), "category"),
    **dict.fromkeys(("t", "time"), "date"),
}
_FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}


def _header(text: bytes) -> list[list[str]]:
    return [[cell.strip() for cell in line.split("\t")] for line in islice(lines_of(text), 3)]


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]


def is_orange(text: bytes) -> bool:
    header = _header(text)
    if len(header) < 3 or len(header[0]) < 2:
        return False
    _, types, flags = header
    words = [word for cell in flags for word in _words(cell)]
    all_typed = all(not cell or cell in _TYPES or " " in cell for cell in types)
    all_flags = all(word in _FLAGS or "=" in word for word in words)
    # A row of one-letter data could pass for flags, but not with gaps or whole words in it.
    unlike_data = not all(flags) or len(flags) < len(types) or "class" in words
    is_declared = any(cell in _TYPES for cell in types) or "class" in words
    return all_typed and all_flags and unlike_data and is_declared


def read_orange(text: bytes, options: ReadOptions) -> RawTable:
    names, types, flags = _header(text)
    table = RawTable([], "Orange", replace(options, header=True, separator=None))
    body = text.split(b"\n", 3)[3]
    rows = checked_rows(body, "\t", len(names), 3, table.notes, starts_with_header=False)
    grid = to_columns(row + [""] * (len(names) - len(row)) for row in rows if row)
    if not grid:
        raise DataError("The file has a header but no rows.")
    described = zip_longest(names, types, flags, fillvalue="")
    for cells, (name, kind, flag) in zip(grid, described, strict=False):
        if {"ignore", "i"} & set(_words(flag)):
            table.notes.append(f"Left out column {quote(name)}, which the file marks as ignored.")
            continue
        if {"class", "c"} & set(_words(flag)) and table.target_position is None:
            table.target_position = len(table.columns)
        listed = () if kind in _TYPES else tuple(_words(kind))
        declared = "category" if listed else _TYPES.get(kind)
        table.columns.append(RawColumn(name, cells, declared, listed))
    return table
