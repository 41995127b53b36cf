"""A table as cells to type in, and what was typed as a table again."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api import types

from dtree.table.read import ColumnType

Cells = Mapping[str, Any]  # some of one row's values, by column
_BLANKS = ("", "?")


def column_type(column: pd.Series) -> ColumnType:
    if types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if types.is_numeric_dtype(column) else "category"


def editable(frame: pd.DataFrame) -> pd.DataFrame:
    """Categories as text and whole numbers as floats, so that any new value can be typed."""
    loose = {"category": "str", "number": "float64", "date": "datetime64[us]"}
    return frame.astype({name: loose[column_type(column)] for name, column in frame.items()})


def apply_edits(
    frame: pd.DataFrame,
    original: pd.DataFrame,
    changed: Mapping[int, Cells],
    added: Sequence[Cells] = (),
    removed: Sequence[int] = (),
) -> pd.DataFrame:
    """`frame` with the edits, by row position, in the types of `original`.

    A new row counts once something is typed in it.
    """
    gone = set(removed)
    rows = [
        {**row, **changed.get(position, {})}
        for position, row in enumerate(frame.to_dict("records"))
        if position not in gone
    ]
    rows += [dict(row.items()) for row in added if any(v not in (None, "") for v in row.values())]
    return pd.DataFrame(
        {name: _typed([row.get(name) for row in rows], like) for name, like in original.items()}
    )


def _typed(cells: list[Any], like: pd.Series) -> pd.Series:
    values, kind = pd.Series(cells, dtype=object), column_type(like)
    if kind == "date":
        dates = pd.to_datetime(values, errors="coerce", format="ISO8601", utc=True)
        return dates.dt.tz_localize(None).astype(like.dtype)
    if kind == "number":
        numbers = pd.to_numeric(values, errors="coerce").astype("float64")
        stays_whole = like.dtype.kind == "i" and (numbers % 1 == 0).all()
        return numbers.astype(like.dtype) if stays_whole else numbers
    return pd.Series(_categories(cells, [str(c) for c in like.astype("category").cat.categories]))


def _categories(cells: list[Any], known: list[str]) -> pd.Categorical:
    """As in a file, a label that differs from another only in case or spacing is that label."""
    labels = dict.fromkeys(known)
    spelling = {_folded(label): label for label in reversed(known)}
    texts: list[str | None] = []
    for cell in cells:
        text = "" if pd.isna(cell) else str(cell)
        if text not in labels and text.strip() in _BLANKS:
            texts.append(None)
            continue
        if text not in labels:
            text = spelling.setdefault(_folded(text), text.strip())
            labels[text] = None
        texts.append(text)
    return pd.Categorical(texts, categories=list(labels))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
