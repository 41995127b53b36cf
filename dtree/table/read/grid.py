"""From a grid of text, as in a CSV file or a sheet, to named columns of data."""

import re
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree.errors import DataError
from dtree.table.read.cells import HEAD_ROWS, Mask, RawColumn, RawTable, as_mask, is_filled, matches
from dtree.table.read.header import ANY_VALUE, has_header, has_units_row
from dtree.table.read.options import ReadOptions
from dtree.wording import counted, examples, quote

MAX_FOOTER_ROWS = 10
HEAD_CELLS = 10_000
_RULE = re.compile(r"(:?[-=+]{3,}:?)?")  # as under the header of a Markdown or SQL table
_TOTAL = r"(?i:(?:grand )?totals?|sum|合计|总计|合計|總計|summe|gesamt):?"


def title_note(rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [" ".join(" ".join(row).split()) for row in rows if "".join(row).strip()]
    if not lines:
        return []
    return [f"Skipped {counted(len(lines), 'line')} above the table: {examples(lines)}."]


def table_from_grid(grid: list[pa.Array], file_format: str, options: ReadOptions) -> RawTable:
    """The grid starts at the header, or at the first row of data if there is none."""
    notes: list[str] = []
    filled = np.zeros(len(grid[0]) if grid else 0, np.int32)
    for cells in grid:
        filled += is_filled(cells)
    if not filled.any():
        raise DataError("The file is empty: none of its cells holds anything.")
    keep = filled > 0
    used = np.flatnonzero(keep)
    if n_gaps := int((np.diff(used) > 1).sum()):
        notes.append(f"Skipped empty rows in {counted(n_gaps, 'place')}.")
    if len(used) > 1 and all(_RULE.fullmatch(cells[int(used[1])].as_py()) for cells in grid):
        keep[used[1]] = False
        notes.append("Skipped the line of dashes below the first row.")
        used = np.delete(used, 1)
    top_rows = pa.array(used[: min(HEAD_ROWS, max(10, HEAD_CELLS // len(grid)))])
    head = [cells.take(top_rows).to_pylist() for cells in grid]
    header = has_header(head) if options.header is None else options.header
    names = [column[0] if header else "" for column in head]
    if header:
        keep[used[0]] = False
        repeats = _rows_equal_to(names, grid) & keep
        if repeats.any() and len(grid) > 1:
            keep &= ~repeats
            notes.append(f"Skipped {counted(int(repeats.sum()), 'row')} repeating the header.")
        if has_units_row(head) and keep[used[1]]:
            keep[used[1]] = False
            units = [column[1] for column in head if column[1]]
            notes.append(f"Skipped the row of units below the header: {examples(units)}.")
    elif options.header is None:
        notes.append("The first row looks like data, so the columns are named by their number.")
    remarks = _remarks(grid, filled) & keep
    if remarks.any():
        keep &= ~remarks
        rows = np.flatnonzero(remarks)
        shown = [" ".join(cells[int(row)].as_py() for cells in grid).strip() for row in rows[:4]]
        notes.append(f"Skipped {counted(len(rows), 'line')} of notes or totals: {examples(shown)}.")
    rows = np.flatnonzero(keep)
    unbroken = len(rows) > 0 and rows[-1] - rows[0] + 1 == len(rows)
    columns = [
        RawColumn(name, cells.slice(rows[0], len(rows)) if unbroken else cells.take(rows))
        for name, cells in zip(names, grid, strict=True)
    ]
    if len(rows):
        columns = _without_empty(columns, options, notes)
    return RawTable(columns, file_format, replace(options, header=header), notes=notes)


def _rows_equal_to(names: Sequence[str], grid: list[pa.Array]) -> Mask:
    same = np.ones(len(grid[0]), bool)
    for name, cells in zip(names, grid, strict=True):
        same &= as_mask(pc.equal(cells, name))
        if same.sum() <= 1:
            break
    return same


def _remarks(grid: list[pa.Array], filled: NDArray[np.int32]) -> Mask:
    """Comment lines anywhere, and the totals and lone notes that end a report."""
    first = next(cells for cells in grid if is_filled(cells).any())
    remarks = np.zeros(len(filled), bool)
    if filled.max() < 2:
        return remarks
    alone = (filled == 1) & is_filled(first)
    remarks |= alone & as_mask(pc.starts_with(first, "#"))
    used = np.flatnonzero(filled)
    last_full = np.flatnonzero(filled > 1)[-1]
    for row in used[:1:-1][:MAX_FOOTER_ROWS]:
        cell = first.slice(row, 1)
        is_total = matches(cell, _TOTAL)[0]
        after_gap = (filled[last_full:row] == 0).any()
        is_prose = matches(cell, r".*(?:[:\x{FF1A}]|\S \S+ \S).*")[0] and filled.max() > 2
        is_value = matches(cell, ANY_VALUE)[0]
        is_note = alone[row] and (after_gap or is_prose) and not is_value
        if not (is_total or is_note or remarks[row]) or pc.index(first, cell[0]).as_py() != row:
            break
        remarks[row] = True
    return remarks


def _without_empty(
    columns: list[RawColumn], options: ReadOptions, notes: list[str]
) -> list[RawColumn]:
    """A column with an overridden type stays: new rows may lack every value of a feature."""
    kept: list[RawColumn] = []
    dropped: list[RawColumn] = []
    for column in columns:
        wanted = column.name in options.column_types
        has_values = is_filled(column.cells).any()
        (kept if wanted or has_values else dropped).append(column)
    if dropped:
        names = [column.name for column in dropped if column.name]
        shown = f": {examples(names)}" if names else ""
        notes.append(f"Left out {counted(len(dropped), 'empty column')}{shown}.")
    return kept


def name_columns(table: RawTable) -> None:
    """Give every column a name of its own."""
    names = [" ".join(normalize("NFC", column.name).split()) for column in table.columns]
    reserved = set(names)
    copies: dict[str, int] = {}
    for number, (column, name) in enumerate(zip(table.columns, names, strict=True), 1):
        stem = column.name = name or f"column {number}"
        if name in copies or (not name and stem in reserved):
            while column.name in reserved:
                copies[stem] = copies.get(stem, 1) + 1
                column.name = f"{stem} ({copies[stem]})"
        copies.setdefault(column.name, 1)
        reserved.add(column.name)
        if column.name != name and table.options.header:
            why = f"repeats the name {quote(name)}" if name else "has no name"
            table.notes.append(f"Column {number} {why}, so it is called {quote(column.name)}.")
