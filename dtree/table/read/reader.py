"""The way in for the library, the upload and the command line."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pandas as pd

from dtree.errors import DataError
from dtree.table import limits
from dtree.table.read.cells import RawTable
from dtree.table.read.columns import ColumnTyper
from dtree.table.read.formats import read_bytes, read_text
from dtree.table.read.grid import name_columns
from dtree.table.read.options import Reading, ReadOptions
from dtree.table.read.size import check_bytes, check_shape
from dtree.wording import examples, quote

_DETECT = ReadOptions()


def read_table(source: str | os.PathLike[str] | IO[bytes], **overrides: Any) -> pd.DataFrame:
    """Read a table from a path or a binary file into columns of numbers, dates and categories.

    `overrides` are the fields of `ReadOptions`. Whatever was skipped, merged or reinterpreted
    is listed in `frame.attrs["notes"]`. A file that cannot be read raises `DataError`.
    """
    options = ReadOptions(**overrides)
    name = str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", ""))
    try:
        if isinstance(source, str | os.PathLike):
            check_bytes(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                data = file.read(limits.MAX_BYTES + 1)
        else:
            data = source.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise DataError(f'Cannot open "{name}": {error.strerror or error}.') from error
    if isinstance(data, str):  # a file opened as text
        reading = read_pasted(data, options)
    else:
        reading = read_source(data, Path(name).name, options)
    reading.frame.attrs["notes"] = reading.notes
    return reading.frame


def read_source(data: bytes, name: str = "", options: ReadOptions = _DETECT) -> Reading:
    """Read a file's bytes. The name is only for messages: the content tells the format."""
    with _only_data_errors(quote(name) if name else "The file"):
        return _typed(read_bytes(data, options))


def read_pasted(text: str, options: ReadOptions = _DETECT) -> Reading:
    """Read cells copied from a spreadsheet, or any table typed as text."""
    check_bytes(len(text), "The text")
    if not text.strip():
        raise DataError("Nothing was pasted.")
    with _only_data_errors("The text"):
        return _typed(read_text(text, options))


@contextmanager
def _only_data_errors(what: str) -> Iterator[None]:
    """Each parser fails in its own way on a damaged file; calamine's panics are no Exception."""
    try:
        yield
    except DataError:
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise DataError(
            f"{what} cannot be read as a table. It may be damaged or password-protected ({cause})."
        ) from error


def _typed(table: RawTable) -> Reading:
    n_rows = len(table.columns[0].cells) if table.columns else 0
    if not n_rows:
        raise DataError("The file has a header but no rows.")
    check_shape(n_rows, len(table.columns))
    name_columns(table)
    names = [column.name for column in table.columns]
    if unknown := sorted(set(table.options.column_types) - set(names)):
        table.notes.append(f"A type was set for {examples(unknown)}, which the table lacks.")
    typer = ColumnTyper(table)
    frame = typer.frame()
    target = None if table.target_position is None else names[table.target_position]
    notes = (*table.notes, *typer.notes)
    return Reading(frame, notes, table.format, typer.options_used(), table.sheets, target)
