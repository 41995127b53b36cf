"""CSV, TSV, space-separated text and pasted cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import pyarrow as pa
import pyarrow.csv

from dtree.errors import DataError
from dtree.table import limits
from dtree.table.read.cells import HEAD_ROWS, RawTable, to_columns, trim
from dtree.table.read.grid import table_from_grid, title_note
from dtree.table.read.header import first_table_row
from dtree.table.read.options import ReadOptions
from dtree.table.read.separator import find_separator, split_rows
from dtree.table.read.size import check_shape
from dtree.wording import counted

HEAD_BYTES = 1_000_000
_FORMATS = {"\t": "TSV", " ": "space-separated text"}
_UNEVEN_GAPS = (b"  ", b"\t", b"\n ", b" \n", "\u3000".encode())
_END = "\x00"  # a last line that goes missing only if an open quote swallows it


def lines_of(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="\n")


def read_delimited(text: bytes, options: ReadOptions) -> RawTable:
    """`text` is UTF-8, and every line of it ends in a line feed."""
    n_above = len(text) - len(text := text.lstrip(b"\n"))
    if hint := re.match(rb'"?sep=([,;|\t ])"?[,;\t]*\n', text):  # Excel's way to name it
        options = replace(options, separator=options.separator or hint[1].decode())
        text, n_above = text[hint.end() :], n_above + 1
    head_end = text.find(b"\n", HEAD_BYTES) + 1 or len(text)
    head = list(islice(lines_of(text[:head_end]), HEAD_ROWS))
    separator = options.separator or find_separator([line[:100_000] for line in head])
    rows, starts = _head_rows(head, separator, n_above)
    check_shape(0, max(map(len, rows), default=0))
    top = first_table_row(rows)
    notes = title_note(rows[:top])
    body = text[len("".join(head[: starts[top]]).encode()) :]
    widths = Counter(len(row) for row in rows[top:] if any(row))
    width = max(widths, key=lambda width: widths[width], default=1)
    grid = _split_quickly(body, separator, width) if len(widths) == 1 else None
    if grid is None:
        grid = to_columns(checked_rows(body, separator, width, n_above + starts[top], notes))
    options = replace(options, separator=separator)
    table = table_from_grid(grid, _FORMATS.get(separator, "CSV"), options)
    table.notes[:0] = notes
    return table


def _head_rows(head: list[str], separator: str, n_above: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each starts."""
    rows: list[list[str]] = []
    starts = [0]
    lines = _Counted(iter(head))
    try:
        for row in split_rows(lines, separator):
            rows.append(row)
            starts.append(lines.n_read)
    except csv.Error:
        raise _open_quote(n_above + starts[-1] + 1) from None
    return rows, starts


class _Counted(Iterator[str]):
    """Lines, with a count of those handed out: a quoted cell can span several."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.lines = lines
        self.n_read = 0

    def __next__(self) -> str:
        line = next(self.lines)
        self.n_read += 1
        return line


def _open_quote(line: int) -> DataError:
    return DataError(
        f'Line {line:,} has a quote (") that is never closed, or a cell too long for a table.'
    )


def _split_quickly(body: bytes, separator: str, width: int) -> list[pa.Array] | None:
    """Arrow's parser, for the usual file of one full row a line. None for any other."""
    n_lines = body.count(b"\n")
    if n_lines > limits.MAX_ROWS + HEAD_ROWS or n_lines * width > limits.MAX_CELLS:
        if b"\n\n" in body or n_lines * width > len(body):
            return None  # some lines are not full rows, so the rows are counted one by one
        if b'"' not in body:
            check_shape(n_lines, width)
    if not separator.isascii() or (b'"' in body and f'{separator} "'.encode() in body):
        return None  # Arrow takes a quote after padding for part of the value
    if separator == " " and any(gap in body for gap in _UNEVEN_GAPS):
        return None
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    check_shape(table.num_rows, width, spare_rows=HEAD_ROWS)
    if table.num_rows != n_lines or table.column(width - 1)[-1].as_py().endswith("\n"):
        return None
    # Letting go of each column once it is joined keeps one copy of the file in memory, not two.
    pieces = table.columns
    del table
    return [trim(_whole(pieces.pop(0))) for _ in range(width)]


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def checked_rows(
    body: bytes,
    separator: str,
    width: int,
    n_above: int,
    notes: list[str],
    starts_with_header: bool = True,
) -> Iterator[list[str]]:
    """Rows of any shape. A short row is padded and noted; a long one cannot be placed."""
    lines = _Counted(chain(lines_of(body), [_END]))
    short: list[int] = []
    spanning: list[int] = []
    row: list[str] = []
    line = next_line = n_above + 1
    last_named = width - 1
    was_empty = False
    try:
        for row in split_rows(lines, separator):
            line, next_line = next_line, n_above + lines.n_read + 1
            if row == [_END] or not any(row):
                if row != [_END] and not was_empty:  # a run of empty lines is one gap
                    yield []
                was_empty = True
                continue
            was_empty = False
            if next_line > line + 1:
                spanning.append(line)
            if line == n_above + 1 and starts_with_header:
                if len(row) == width - 1 and _has_row_names(body, separator):
                    row = ["", *row]
                elif len(row) != width and separator == " ":
                    raise _wrong_width(line, len(row), width)
                width = max(width, len(row))
                last_named = max(index for index, name in enumerate(row) if name)
            elif len(row) != width and row[0].startswith("#"):
                row = [separator.join(row)]
            elif len(row) > width and "".join(row[width:]).strip():
                raise _wrong_width(line, len(row), width)
            elif len(row) <= last_named:
                short.append(line)
            yield row[:width]
    except csv.Error:
        raise _open_quote(next_line) from None
    if row != [_END]:
        raise _open_quote(line)
    if short:
        notes.append(
            f"Found {counted(len(short), 'line')} with too few cells, first line {short[0]:,}; "
            "the cells lacking at the end count as missing."
        )
    if spanning:
        notes.append(
            f"Found {counted(len(spanning), 'row')} with quoted text over several lines, "
            f"first at line {spanning[0]:,}."
        )


def _has_row_names(body: bytes, separator: str) -> bool:
    """R's write.table puts no name above its row names, so the header is one cell short."""
    rows = [row for row in islice(split_rows(lines_of(body), separator), 1, 20) if row]
    labels = [row[0] for row in rows]
    are_labels = all(labels) and len(set(labels)) == len(labels)
    like_r = body.startswith(b'"') or separator in " \t"
    return like_r and are_labels and any(row[-1].strip() for row in rows)


def _wrong_width(line: int, found: int, width: int) -> DataError:
    return DataError(
        f"Line {line:,} has {found:,} cells where the table has {width:,}. "
        "Put quotes around a value that holds the separator, or choose another separator."
    )
