"""What the reader tells its user."""

import warnings
from collections.abc import Iterable

from dtree.wording import quote


class Doubt(str):
    """A note on a guess, or on a row or a value that was lost. In Python it is also a warning."""

    column: str | None = None


class Merger(Doubt):
    """Different cells became one value, which keeping their column as typed would undo."""


def about(column: str, remarks: Iterable[str]) -> list[str]:
    """Remarks on one column as notes that name it."""
    notes = [type(remark)(f"Column {quote(column)}: {remark}") for remark in remarks]
    for note in notes:
        if isinstance(note, Doubt):
            note.column = column
    return notes


def warn_of(notes: Iterable[str]) -> None:
    for note in notes:
        if isinstance(note, Doubt):
            warnings.warn(str(note), stacklevel=3)
