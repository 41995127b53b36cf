"""Weka's ARFF, with dense or sparse rows."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from dtree.errors import DataError
from dtree.table.read.cells import RawColumn, RawTable, to_columns
from dtree.table.read.delimited import lines_of
from dtree.table.read.options import ReadOptions
from dtree.table.read.size import check_bytes, check_shape
from dtree.wording import quote

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_CELL = re.compile(rf"(?:^|,)\s*+({_QUOTED}|[^,]*)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_SPARSE_START = re.compile(rb"\n[ \t]*+\{")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_JAVA_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "dd": "%d"}
_JAVA_DATE_PARTS |= {"HH": "%H", "mm": "%M", "ss": "%S", "SSS": "%f", "'": ""}

Lines = Iterator[tuple[int, str]]


def is_arff(text: bytes) -> bool:
    return bool(re.match(rb"(?:\s*+%[^\n]*+)*+\s*+@(?i:relation|attribute)\s", text))


def read_arff(text: bytes, options: ReadOptions) -> RawTable:
    lines = _content_lines(text)
    columns: list[RawColumn] = []
    date_formats: dict[int, str] = {}
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@relation"):
            continue
        column, date_format = _attribute(number, line)
        if date_format:
            date_formats[len(columns)] = date_format
        columns.append(column)
        check_shape(0, len(columns))
    if not columns:
        raise DataError("The ARFF file has no @attribute line.")
    # Sparse rows are short, so a small file can stand for a table far past the limits.
    check_shape(len(_SPARSE_START.findall(text)), len(columns))
    notes: list[str] = []
    for index, cells in enumerate(to_columns(_rows(lines, columns, notes))):
        columns[index].cells = (
            _dates(cells, date_formats[index]) if index in date_formats else cells
        )
    return RawTable(columns, "ARFF", replace(options, header=True, separator=None), notes=notes)


def _content_lines(text: bytes) -> Lines:
    for number, line in enumerate(lines_of(text), 1):
        if "%" in line and (content := _BEFORE_COMMENT.match(line)):
            line = content[0]
        if line := line.strip():
            yield number, line


def _unquote(word: str) -> str:
    word = word.strip()
    if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"":
        return re.sub(r"\\(['\"\\%])", r"\1", word[1:-1]).strip()
    return word


def _cells(line: str, expected: int = 1) -> list[str]:
    cells = _CELL.findall(" " + line) if "'" in line or '"' in line else line.split(",")
    if len(cells) < expected:  # Weka also takes spaces and tabs between values
        cells = _WORD.findall(line)
    return [_unquote(cell) for cell in cells]


def _attribute(number: int, line: str) -> tuple[RawColumn, str]:
    """The declared column, still without cells, and its date format if it has one."""
    found = _ATTRIBUTE.match(line)
    if not found:
        raise DataError(f"Line {number:,} should be @attribute or @data, but is {quote(line)}.")
    column = RawColumn(_unquote(found[1]), pa.array([], pa.string()), "category")
    kind = found[2].strip()
    if kind.startswith("{"):
        return replace(column, categories=tuple(_cells(kind.strip("{}"), expected=2))), ""
    if kind.lower().startswith(("numeric", "real", "integer")):
        return replace(column, declared="number"), ""
    if kind.lower().startswith("date"):
        return replace(column, declared="date"), _unquote(kind[len("date") :])
    if kind.lower() == "string":
        return column, ""
    raise DataError(f"Line {number:,}: the ARFF type {quote(kind)} does not fit in a flat table.")


def _rows(lines: Lines, columns: list[RawColumn], notes: list[str]) -> Iterator[list[str]]:
    # A cell that a sparse row omits is 0, which for a nominal column is its first value.
    zeros = [column.categories[0] if column.categories else "0" for column in columns]
    n_weighted = n_implied = 0
    implied_bytes = sum(len(zero) + 1 for zero in zeros)
    for number, line in lines:
        if line.endswith("}"):
            line, weighted = _WEIGHT.subn("", line)
            n_weighted += weighted
        if line[:1] == "{":
            n_implied += implied_bytes
            check_bytes(n_implied, "With its sparse rows filled in, the file")
            row = _sparse(number, line, zeros)
        else:
            row = _cells(line, len(columns))
        if len(row) < len(columns) or any(row[len(columns) :]):
            raise DataError(
                f"Line {number:,} has {len(row):,} values where {len(columns):,} are declared."
            )
        yield row[: len(columns)]
    if n_weighted:
        notes.append(f"Ignored the weights on {n_weighted:,} of the rows.")


def _sparse(number: int, line: str, zeros: list[str]) -> list[str]:
    row = zeros.copy()
    words = _WORD.findall(line.strip("{}"))
    try:
        for index, value in zip(words[::2], words[1::2], strict=True):
            if not index.isdecimal():
                raise ValueError(index)
            row[int(index)] = _unquote(value)
    except (ValueError, IndexError):
        raise DataError(f"Line {number:,} is not a valid sparse row: {quote(line)}.") from None
    return row


def _dates(cells: pa.Array, java_format: str) -> pa.Array:
    """Dates in the declared format; as text if they do not keep to it, to be detected instead."""
    pattern = re.sub(
        "|".join(_JAVA_DATE_PARTS), lambda part: _JAVA_DATE_PARTS[part[0]], java_format
    )
    texts = cells.to_pandas()
    try:
        return pa.array(pd.to_datetime(texts.mask(texts == "?"), format=pattern).dt.as_unit("us"))
    except (ValueError, re.error):
        return cells
