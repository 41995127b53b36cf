"""A file of new rows in, a spreadsheet of predictions out."""

import re
from typing import Any

import pandas as pd

from dtree.learners.estimator import Classifier, Estimator
from dtree.table.new_rows import read_new_rows
from dtree.table.read import Reading, ReadOptions

_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?%?")


def read_rows_for(
    model: Estimator, data: bytes, name: str = "", options: ReadOptions | None = None
) -> Reading:
    """A file's rows, with the model's features named, typed and spelt as in training."""
    return read_new_rows(model.schema, data, name, options)


def predictions_table(model: Estimator, frame: pd.DataFrame) -> pd.DataFrame:
    """The frame's columns, then "predicted <target>" and "P(<class>)" for each class."""
    schema = model.schema
    X = frame[list(schema.names)] if set(schema.names) <= set(frame.columns) else frame
    new = {f"predicted {schema.target}": model.predict(X)}
    if isinstance(model, Classifier):
        shares = zip(schema.class_labels, model.predict_proba(X).T, strict=True)
        new |= {f"P({name})": share for name, share in shares}
    taken, added = set(frame.columns), {}
    for stem, values in new.items():
        name, copy = stem, 1
        while name in taken:
            name = f"{stem} ({(copy := copy + 1)})"
        taken.add(name)
        added[name] = values
    return pd.concat([frame, pd.DataFrame(added, index=frame.index)], axis=1)


def to_csv_bytes(frame: pd.DataFrame) -> bytes:
    """CSV for a spreadsheet. Without the byte order mark, Excel would not read it as UTF-8."""
    safe = frame.set_axis([_as_text(name) for name in frame.columns], axis=1)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind not in "biufMm":
            safe.isetitem(position, column.astype(object).map(_as_text).to_numpy())
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _as_text(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
