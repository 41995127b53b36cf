"""Which column to predict, which columns cannot help, and the rows and columns to learn from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from dtree.errors import DataError
from dtree.table.limits import MAX_CLASSES

Task = Literal["classification", "regression"]

# The surest first: Titanic has both "survived" and a passenger "class".
_TARGET_NAMES = (
    "target",
    "survived",
    "label",
    "class",
    "diagnosis",
    "outcome",
    "churn",
    "species",
    "标签",
    "类别",
)
_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid)$|^id[\W_])|[a-z]I[dD]$|编号|序号|学号|編號|序號"
)
_COUNTER_NAME = re.compile(
    r"(?i)(?:no|nr|num|number|#|index|idx|row ?(?:names?|number)?|column 1|unnamed: 0)\.?"
)
FEW_CLASSES = 10
MANY_ROWS = 20  # with fewer, an ordinary column can differ in every row by chance


@dataclass(frozen=True, eq=False)
class Selection:
    X: pd.DataFrame
    y: pd.Series
    n_without_target: int
    kept: NDArray[np.intp]  # the positions of these rows in the frame


def guess_target(frame: pd.DataFrame) -> str:
    """A column named like a target, else the last that is not an ID, free text or a date."""
    if frame.columns.empty:
        raise DataError("The table has no columns.")
    by_name = {str(name).strip().lower(): name for name in frame.columns}
    named = [by_name[word] for word in _TARGET_NAMES if word in by_name]
    last = frame.columns[-1]
    if str(last).lower() in (*_TARGET_NAMES, "y"):
        named.insert(0, last)
    for name in (*named, *frame.columns[::-1]):
        column = frame[name]
        is_date = types.is_datetime64_any_dtype(column)
        if not is_date and _varies(column) and not _why_unhelpful(column):
            return str(name)
    return str(last)


def guess_task(column: pd.Series) -> Task:
    """Numbers are quantities, unless they are a few whole values that repeat."""
    if not _is_number(column):
        return "classification"
    known = column.dropna()
    values = known.unique()
    if len(values) <= 2:
        return "classification"
    are_codes = len(values) <= FEW_CLASSES and 1.5 * len(values) <= len(known)
    return "classification" if are_codes and (values % 1 == 0).all() else "regression"


def unhelpful_columns(frame: pd.DataFrame, target: str | None) -> dict[str, str]:
    """Columns that are plainly an ID or free text, each with the reason. Never all features."""
    features = [name for name in frame.columns if name != target]
    reasons = {name: why for name in features if (why := _why_unhelpful(frame[name]))}
    return reasons if len(reasons) < len(features) else {}


def choose_columns(
    frame: pd.DataFrame, target: str, features: Sequence[str], task: Task
) -> Selection:
    """The features and target of the rows that have a target, or a message on what to change."""
    if len(frame) == 0:
        raise DataError("The table has no rows.")
    if frame.shape[1] < 2:
        raise DataError(
            "The table has only one column. A tree needs one to predict and at least one to "
            "split on. If the file has more, check its separator."
        )
    for name in (target, *features):
        if name not in frame.columns:
            raise DataError(f'The table has no column "{name}".')
    chosen = [name for name in dict.fromkeys(features) if name != target]
    if not chosen:
        raise DataError("No feature is chosen. Choose at least one column to split on.")
    kept = np.flatnonzero(frame[target].notna())
    if len(kept) == 0:
        raise DataError(f'The target "{target}" is blank in every row. Choose another target.')
    rows = frame[[*chosen, target]]
    if len(kept) < len(frame):
        rows = rows.iloc[kept]
    rows = rows.reset_index(drop=True)
    _check_target(rows[target], task)
    if not any(_varies(rows[name]) for name in chosen):
        raise DataError(
            "There is no usable feature: each chosen column is blank or has the same value in "
            "every row. Choose a column whose values differ."
        )
    return Selection(rows[chosen], rows[target], len(frame) - len(kept), kept)


def _check_target(y: pd.Series, task: Task) -> None:
    if task == "regression":
        if not _is_number(y):
            raise DataError(
                f'Regression predicts numbers, but "{y.name}" holds values such as '
                f'"{y.iloc[0]}". Choose classification or another target.'
            )
        return
    n_classes = y.nunique()
    if n_classes == 1:
        raise DataError(
            f'The target "{y.name}" has only one class, "{y.iloc[0]}", so there is nothing to '
            "tell apart. Choose another target."
        )
    if n_classes > MAX_CLASSES:
        advice = "regression or another target" if _is_number(y) else "another target"
        raise DataError(
            f'The target "{y.name}" has {n_classes:,} different values; the limit is '
            f"{MAX_CLASSES} classes. Choose {advice}."
        )


def _is_number(column: pd.Series) -> bool:
    return types.is_numeric_dtype(column) and not types.is_bool_dtype(column)


def _varies(column: pd.Series) -> bool:
    known = column.dropna()
    return len(known) > 0 and bool((known != known.iloc[0]).any())


def _why_unhelpful(column: pd.Series) -> str | None:
    if types.is_datetime64_any_dtype(column):
        return None
    if _is_number(column):
        return _why_number_is_id(column)
    n_known, n_distinct = int(column.count()), column.nunique()
    named_id = _ID_NAME.search(str(column.name)) or _COUNTER_NAME.fullmatch(str(column.name))
    if n_distinct == n_known > 2:
        is_serial = n_known >= 8 and _is_serial(column.dropna().head(MANY_ROWS))
        is_name = str(column.name).lower() in ("name", "姓名")
        if named_id or is_serial or is_name or n_known >= MANY_ROWS:
            return "a different value in every row, like an ID or a name"
    if n_distinct >= MANY_ROWS and 2 * n_distinct > n_known:
        return f"{n_distinct:,} different values in {n_known:,} rows, like an ID or free text"
    return None


def _is_serial(labels: pd.Series) -> bool:
    """D1, D2, D3, ...: one stem and a running number."""
    texts = [str(label) for label in labels]
    stem = texts[0].rstrip("0123456789")
    return all(text.removeprefix(stem).lstrip("0") == str(n) for n, text in enumerate(texts, 1))


def _why_number_is_id(column: pd.Series) -> str | None:
    name = str(column.name)
    named_id, named_counter = _ID_NAME.search(name), _COUNTER_NAME.fullmatch(name)
    # Without such a name, 1, 2, 3, ... may be a real x, a day or a dose.
    if not (named_id or named_counter):
        return None
    values = column.dropna().to_numpy(dtype=float)
    if len(values) < 3 or (values % 1 != 0).any():
        return None
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return "the row number"
    if named_id and column.nunique() >= 0.9 * len(values):
        return "an ID: named like one, and it hardly ever repeats"
    return None
