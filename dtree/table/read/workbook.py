"""Excel workbooks, old and new."""

import io
import re
import zipfile
from dataclasses import replace
from itertools import chain, islice

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dtree.errors import DataError
from dtree.table.read.cells import HEAD_ROWS, RawTable, to_columns
from dtree.table.read.grid import table_from_grid, title_note
from dtree.table.read.header import first_table_row
from dtree.table.read.options import ReadOptions
from dtree.table.read.size import check_shape
from dtree.wording import examples, quote

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,7})(\d{1,10})"[^<>]*+(?<!/)>')


def check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could take all the memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            last_row, letters = 0, set()
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                letters.add(cell[1])
                last_row = max(last_row, int(cell[2]))
            check_shape(last_row, max(map(_column_number, letters), default=0), HEAD_ROWS)


def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**place for place, code in enumerate(letters[::-1]))


def read_workbook(data: bytes, file_format: str, options: ReadOptions) -> RawTable:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if options.sheet is not None and options.sheet not in names:
        raise DataError(f"There is no sheet {options.sheet!r}. Sheets: {examples(names, 20)}.")
    name = options.sheet or _first_table(book, visible or names)
    sheet = book.get_sheet_by_name(name)
    if not sheet.height:
        raise DataError(f"Sheet {quote(name)} is empty.")
    check_shape(sheet.height, sheet.width, HEAD_ROWS)
    decimal = options.decimal or "."
    rows = ([_as_text(cell, decimal) for cell in row] for row in sheet.iter_rows())
    head = list(islice((row for row in rows if any(row)), HEAD_ROWS))
    top = first_table_row(head)
    used = replace(options, sheet=name, separator=None, encoding=None)
    table = table_from_grid(to_columns(chain(head[top:], rows)), file_format, used)
    table.notes[:0] = title_note(head[:top])
    table.sheets = tuple(names)
    if options.sheet is None and len(names) > 1:
        table.notes.insert(0, f"Read sheet {quote(name)}, one of {len(names)}.")
    return table


def _first_table(book: CalamineWorkbook, names: list[str]) -> str:
    """The first sheet with rows and columns, which passes over a cover sheet."""
    fallback = None
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.height > 2 and sheet.width > 1:
            return name
        if sheet.height and fallback is None:
            fallback = name
    if fallback is None:
        raise DataError("The workbook is empty.")
    return fallback


def _as_text(cell: object, decimal: str) -> str:
    """Cells go the way of text, since sheets often hold numbers and dates typed as text."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)
