"""From a grid of cells, as in a CSV file or a sheet, to named columns of data."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from math import isclose

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree.arrays import Bools, Ints
from dtree.errors import DataError
from dtree.table.cells.blanks import has_no_value
from dtree.table.cells.labels import label_key
from dtree.table.cells.numbers import read_number
from dtree.table.notes import Doubt
from dtree.table.read import header
from dtree.table.read.cells import HEAD_ROWS, Grid, RawColumn, RawTable
from dtree.table.read.options import Hints
from dtree.table.values import Clues, as_mask, read_values, trim
from dtree.wording import counted, examples

MAX_FOOTER_ROWS = 10
HEAD_CELLS = 10_000
_TOTAL = re.compile(r"(?i:(?:grand )?totals?|sum|合计|总计|合計|總計|summe|gesamt):?")


def table_from_grid(grid: Grid, hints: Hints) -> RawTable:
    table, texts = grid.table, [trim(cells) for cells in grid.texts]
    is_filled = [pc.binary_length(cells).to_numpy() > 0 for cells in texts]
    filled = np.asarray(np.sum(is_filled, axis=0))
    if not filled.any():
        raise DataError("The file is empty: none of its cells holds anything.")
    n_head = min(HEAD_ROWS, max(12, HEAD_CELLS // len(texts)))
    rows = [*zip(*(cells[:n_head].to_pylist() for cells in texts), strict=True)]
    named = _row_of_names(rows, hints.names) if table.options.header is not False else None
    top = header.first_table_row(rows) if named is None else named
    used = top + np.flatnonzero(filled[top:])
    if above := [_line(texts, row) for row in range(top) if filled[row]]:
        skipped = f"Skipped {counted(len(above), 'line')} above the table: {examples(above)}."
        table.notes.append(Doubt(skipped))
    first = pa.array(used[:n_head])
    head = [cells.take(first).to_pylist() for cells in texts]
    if grid.widths is not None:
        _check_widths(grid, head, used, is_filled)
    names, n_header = _names(head, table, hints, named is not None)
    start = used[n_header - 1] + 1 if n_header else used[0]
    keep = np.arange(len(filled)) >= start
    if hints.keep_rows:
        keep &= grid.widths is None or len(texts) == 1 or grid.widths > 0
    else:
        if n_gaps := int((np.diff(used) > 1).sum()):
            table.notes.append(f"Skipped empty rows in {counted(n_gaps, 'place')}.")
        keep &= filled > 0
        if n_header and len(texts) > 1 and (again := _rows_like(used[0], texts) & keep).any():
            keep &= ~again
            table.notes.append(
                Doubt(f"Skipped {counted(again.sum(), 'row')} repeating the header.")
            )
        labels = next(
            cells for cells, some in zip(texts, is_filled, strict=True) if some[top:].any()
        )
        if remarks := _remarks(texts, labels, filled, np.flatnonzero(keep)):
            keep[remarks] = False
            lines, shown = counted(len(remarks), "line"), [_line(texts, row) for row in remarks[:4]]
            table.notes.append(Doubt(f"Skipped {lines} of notes or totals: {examples(shown)}."))
    kept = np.flatnonzero(keep)
    is_run = len(kept) > 0 and kept[-1] - kept[0] + 1 == len(kept)
    wanted, empty = {*table.options.column_types, *hints.names}, []
    for name, cells, some in zip(names, grid.typed or grid.texts, is_filled, strict=True):
        if some[keep].any() or name in wanted or (name and (hints.names or not len(kept))):
            cells = cells[kept[0] : kept[-1] + 1] if is_run else cells.take(kept)
            table.columns.append(RawColumn(name, cells))
        elif hints.names and not n_header:  # without names, a column is known by its place
            table.columns.append(RawColumn(name, cells.take(kept)))
        else:
            empty.append(name)
    if empty:
        shown_names = f": {examples([*filter(None, empty)])}" if any(empty) else ""
        table.notes.append(f"Left out {counted(len(empty), 'empty column')}{shown_names}.")
    return table


def _line(texts: list[pa.Array], row: int) -> str:
    return " ".join(" ".join(cells[int(row)].as_py() for cells in texts).split())


def _row_of_names(rows: header.Rows, names: tuple[str, ...]) -> int | None:
    """The first row that holds all the expected names, alone or with the row below."""
    wanted = set(map(label_key, names))
    for index, row in enumerate(rows[: header.MAX_TITLE_ROWS] if wanted else ()):
        if any(row) and wanted <= set(map(label_key, row)):
            return index
    return None


def _names(
    head: header.Rows, table: RawTable, hints: Hints, is_named: bool
) -> tuple[list[str], int]:
    """The columns' names, and the number of rows that are no data."""
    names, given = [column[0] for column in head], table.options.header
    is_ruled = header.is_rule(head)
    plain = [[column[0], *column[1 + is_ruled :]] for column in head]
    if given is None and hints.names:
        is_named = not {*map(label_key, hints.names)}.isdisjoint(map(label_key, names))
        given = True if is_named else None
    has_header = header.has_header(plain) if given is None else given
    table.options = replace(table.options, header=has_header)
    if not has_header:
        if given is None and not hints.names:
            data = "The first row looks like data, so the columns are named by their number."
            table.notes.append(data)
        return [""] * len(head), 0
    n_more = header.rows_under_header(plain)
    lower = [column[1] if len(column) > 1 else "" for column in plain]
    wanted = set(hints.names)
    if (n_more == 1 or wanted) and any(
        low and not high for high, low in zip(names, lower, strict=True)
    ):
        joined = header.joined_names(names, lower)
        if (n_more == 1 and not wanted) or wanted & (set(joined) - set(names)):
            table.notes.append("Took the names from the first two rows.")
            return joined, 2 + is_ruled
    if hints.keep_rows and n_more < 2:
        return names, 1 + (is_ruled and any(len(column[1]) > 2 for column in head))
    if is_ruled:
        table.notes.append(Doubt("Skipped the line of dashes below the header."))
    if n_more:
        rows, shown = counted(n_more, "row"), examples([*filter(None, lower)])
        table.notes.append(
            Doubt(f"Skipped {rows} of units or questions below the header: {shown}.")
        )
    return names, 1 + is_ruled + n_more


def _check_widths(grid: Grid, head: list[list[str]], used: Ints, is_filled: list[Bools]) -> None:
    """A short line is noted, but a long one's cells cannot be placed."""
    assert grid.widths is not None and grid.lines is not None
    widths, notes, first = grid.widths[used], grid.table.notes, [column[0] for column in head]
    width = Counter(widths[:HEAD_ROWS].tolist()).most_common()[0][0]
    is_spaced = grid.table.options.separator == " "
    if widths[0] == (widths[1:HEAD_ROWS] - 1).max(initial=0) and _has_row_names(grid, head, widths):
        for column, name in zip(head, ["", *first], strict=False):
            column[0] = name
        width = widths[0] = widths[0] + 1
    if widths[0] != width and is_spaced:
        raise _wrong_width(grid.lines[used[0]], widths[0], width)
    width = max(width, widths[0])
    is_comment = as_mask(pc.starts_with(grid.texts[0], "#"))[used]
    if len(is_filled) > width:
        is_long = np.any(is_filled[width:], axis=0)[used] & ~is_comment
        for row in np.flatnonzero(is_long)[:1]:
            raise _wrong_width(grid.lines[used[row]], widths[row], width)
    last_named = max(index for index, column in enumerate(head) if column[0])
    if len(short := grid.lines[used[(widths <= last_named) & ~is_comment]]):
        found = f"Found {counted(len(short), 'line')} with too few cells, first line {short[0]:,}"
        notes.append(Doubt(f"{found}; the cells lacking at the end count as missing."))
    if len(long := grid.lines[:-1][np.diff(grid.lines) > 1]):
        found = f"Found {counted(len(long), 'row')} with quoted text over several lines"
        notes.append(f"{found}, first at line {long[0]:,}.")


def _has_row_names(grid: Grid, head: list[list[str]], widths: Ints) -> bool:
    """R's write.table puts no name above its row names, so the header is one cell short."""
    labels, last = head[0][1:], head[widths[0]][1:]
    are_labels = all(labels) and len(set(labels)) == len(labels)
    return (
        are_labels
        and all(last)
        and (widths[1:HEAD_ROWS] == widths[0] + 1).all().item()
        and (grid.is_quoted or grid.table.options.separator in (" ", "\t"))
    )


def _wrong_width(line: int, found: int, width: int) -> DataError:
    return DataError(
        f"Line {line:,} has {found:,} cells where the table has {width:,}. "
        "Put quotes around a value that holds the separator, or choose another separator."
    )


def _rows_like(row: int, texts: list[pa.Array]) -> Bools:
    same = np.ones(len(texts[0]), bool)
    for cells in texts:
        same &= as_mask(pc.equal(cells, cells[int(row)]))
        if same.sum() <= 1:
            break
    return same


def _remarks(texts: list[pa.Array], labels: pa.Array, filled: Ints, rows: Ints) -> list[int]:
    """Comment lines anywhere, and the totals and lone notes that end a report."""
    if len(rows) < 2 or filled.max() < 2:
        return []
    last_full = np.flatnonzero(filled > 1)[-1]
    remarks = [
        row
        for row in rows[as_mask(pc.starts_with(labels, "#"))[rows]].tolist()
        if filled[row] == 1 or labels[row].as_py().startswith("# ")
    ]
    remarks = remarks if 2 * len(remarks) < len(rows) else []
    for position in range(len(rows) - 1, max(len(rows) - 1 - MAX_FOOTER_ROWS, 0), -1):
        row, label = int(rows[position]), labels[int(rows[position])]
        text = label.as_py()
        if row in remarks:
            continue
        after_gap = (filled[last_full:row] == 0).any()
        is_prose = re.search(r"[:：]|\S \S+ \S", text) and filled.max() > 2
        is_note = (
            filled[row] == 1 and text and (after_gap or is_prose) and not header.is_value(text)
        )
        is_total = _TOTAL.fullmatch(text) and _is_total(texts, labels, row, rows[:position])
        if not (is_note or is_total) or pc.index(labels, label).as_py() != row:
            break
        remarks.append(row)
    return sorted(remarks)


def _is_total(texts: list[pa.Array], labels: pa.Array, row: int, above: Ints) -> bool:
    """It has no other word, and it adds up or else is unlike the rows above."""
    others = [(cells, cells[row].as_py()) for cells in texts if cells is not labels]
    filled = [(cells, text) for cells, text in others if not has_no_value(text)]
    if not all(header.is_value(text) for _, text in filled):
        return False
    last = int(above[-1])
    if header.is_value(labels[last].as_py()):
        return True
    if any(has_no_value(text) and not has_no_value(cells[last].as_py()) for cells, text in others):
        return True
    for cells, text in filled:
        read = read_values("number", cells.take(above), Clues())
        with suppress(ValueError):
            total = read_number(text, read.spelling.decimal)
            if isclose(np.nansum(read.values), total, rel_tol=1e-3):
                return True
    return False
