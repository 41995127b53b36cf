"""The program that workbook.py runs: a workbook in, one of its sheets out as lines of JSON.

The first line describes the sheet, and each other is a row. To start quickly, it imports no dtree.
"""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

LEAST_MEMORY, MOST_MEMORY = 400 * 1024**2, 2 * 1024**3
MEMORY_PER_BYTE = 200  # of the packed file


def sheet_lines(data: bytes, wanted: str | None, decimal: str) -> Iterator[object]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    name = _first_table(book, visible or names) if wanted is None else wanted
    if name is None or name not in names:
        yield {"sheets": names, "sheet": None}
        return
    sheet = book.get_sheet_by_name(name)
    yield {"sheets": names, "sheet": name, "height": sheet.height, "width": sheet.width}
    for row in sheet.iter_rows() if sheet.height else ():
        yield [_as_text(cell, decimal) for cell in row] if row.count("") < len(row) else []


def _first_table(book: CalamineWorkbook, names: list[str]) -> str | None:
    """The first sheet with rows and columns, which passes over a cover sheet."""
    fallback = None
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.height > 2 and sheet.width > 1:
            return name
        if sheet.height and fallback is None:
            fallback = name
    return fallback


def _as_text(cell: object, decimal: str) -> str:
    """Cells go the way of text, since sheets often hold numbers and dates typed as text."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)


def main() -> None:
    data = sys.stdin.buffer.read()
    memory = min(LEAST_MEMORY + MEMORY_PER_BYTE * len(data), MOST_MEMORY)
    with suppress(ImportError, ValueError):  # no such limits on this platform, or lower ones
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    wanted, decimal, room = json.loads(sys.argv[1])
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    for line in sheet_lines(data, wanted, decimal):
        room -= sys.stdout.buffer.write(f"{encode(line)}\n".encode())
        if room < 0:  # enough for the caller to see that it is too much
            break


if __name__ == "__main__":
    main()
