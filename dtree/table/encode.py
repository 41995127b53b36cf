"""Feature columns, from a DataFrame or an array, as one float64 matrix."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from dtree.arrays import Floats
from dtree.errors import DataError
from dtree.table.schema import UNSEEN, Feature, Schema, label

_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime64", "datetime", "date"}


def learn_features(X: Any, categorical_features: Any = None) -> tuple[Schema, Floats]:
    """The schema (without its target) that X implies, and X encoded by it."""
    table = _as_table(X)
    if 0 in table.shape:
        kind = "feature(s)" if len(table) else "row(s)"
        raise DataError(f"X has 0 {kind} (shape={table.shape}) while a minimum of 1 is required.")
    named = isinstance(X, pd.DataFrame)
    names = _names(X) if named else [f"x{i}" for i in range(table.shape[1])]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(f"More than one column is named {repeated[0]!r}.")
    forced = _positions(categorical_features, names)
    if isinstance(table, np.ndarray) and not forced:
        features = [Feature(name) for name in names]
    else:
        table = pd.DataFrame(table)
        features = [_describe(name, table.iloc[:, i], i in forced) for i, name in enumerate(names)]
    schema = Schema(tuple(features), named=named)
    return schema, encode_features(schema, table)


def encode_features(schema: Schema, X: Any, reader: str = "the model") -> Floats:
    """X as a contiguous (rows, features) matrix. A DataFrame's columns are matched by name."""
    table = _as_table(X)
    if schema.named and isinstance(X, pd.DataFrame):
        table = _select(X, schema.names)
    if table.shape[1] != len(schema.features):
        raise DataError(
            f"X has {table.shape[1]} features, but {reader} is expecting "
            f"{len(schema.features)} features as input."
        )
    if isinstance(table, np.ndarray) and not schema.nominal:
        matrix = np.asarray(table, dtype=np.float64, order="F" if np.isfortran(table) else "C")
    else:
        matrix = np.empty(table.shape, order="F")
        for i, (_, column) in enumerate(pd.DataFrame(table).items()):
            matrix[:, i] = encode_column(schema.features[i], column)
    if np.isinf(matrix).any():
        row, position = np.argwhere(np.isinf(matrix))[0]
        raise DataError(f"Column {schema.names[position]!r} holds infinity in row {row + 1}.")
    return matrix


def categories_of(column: pd.Series) -> tuple[Any, ...]:
    """Distinct values: in declared order for a Categorical, else sorted."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.categories.tolist()
    else:
        values = [v.item() if isinstance(v, np.generic) else v for v in _factorize(column)[1]]
        all_numbers = all(isinstance(value, int | float) for value in values)
        values.sort(key=None if all_numbers else label)
    return tuple({label(value): value for value in values}.values())


def encode_column(feature: Feature, column: pd.Series) -> Floats:
    """Categories match by their text, so 1, 1.0 and "1" are the same value."""
    if feature.is_nominal:
        position = {text: code for code, text in enumerate(feature.labels)}
        found_at, found = _factorize(column)
        codes = [position.get(label(value), UNSEEN) for value in found]
        return np.asarray(np.array([*codes, np.nan])[found_at])
    if feature.kind == "date":
        dates = pd.to_datetime(column.astype(object) if _is_coded(column) else column,
                               errors="coerce", format="ISO8601", utc=True)  # fmt: skip
        numbers = pd.Series(dates.dt.tz_localize(None).to_numpy("datetime64[us]").astype(np.int64))
        numbers = (numbers / 1e6).where(dates.notna().to_numpy())
    elif column.dtype.kind in "fiub":
        return column.to_numpy(np.float64, na_value=np.nan)
    else:
        numbers = pd.to_numeric(column.astype(object), errors="coerce")
    values = np.asarray(numbers.to_numpy(np.float64, na_value=np.nan), dtype=np.float64)
    if len(unread := np.flatnonzero(np.isnan(values) & column.notna().to_numpy())):
        raise DataError(
            f"Column {feature.name!r} should hold {feature.kind}s, "
            f"but row {unread[0] + 1} has {str(column.iloc[unread[0]])!r}."
        )
    return values


def _is_coded(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _factorize(column: pd.Series) -> tuple[Any, list[Any]]:
    try:
        positions, values = column.factorize()
    except TypeError as error:
        raise DataError(
            f"Column {column.name!r} holds cells that are not single values."
        ) from error
    return positions, values.tolist()


def _describe(name: str, column: pd.Series, force_nominal: bool) -> Feature:
    content = infer_dtype(column, skipna=True)
    if content == "complex":
        raise DataError(f"Complex data not supported, in column {name!r}.")
    if force_nominal or content not in _NUMBERS | _DATES:
        return Feature(
            name, "category", categories_of(column), getattr(column.dtype, "ordered", False)
        )
    return Feature(name, "date" if content in _DATES else "number")


def _as_table(X: Any) -> Any:
    """A 2-D array if X is all numbers, which needs no copy; else a DataFrame."""
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "toarray"):
        raise DataError("X is sparse, which is not supported: pass X.toarray().")
    array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if array.ndim != 2:
        raise DataError(
            f"X must have rows and columns, but its shape is {array.shape}. "
            "Reshape your data, with X.reshape(-1, 1) if it is a single feature."
        )
    return array if array.dtype.kind in "fiu" else pd.DataFrame(array)


def _names(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name in frame.columns]


def _select(frame: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    names = _names(frame)
    counts = Counter(names)
    if missing := [name for name in wanted if name not in counts]:
        raise DataError(f"The table lacks the column(s) {', '.join(map(repr, missing))}.")
    if repeated := [name for name in wanted if counts[name] > 1]:
        raise DataError(f"More than one column is named {repeated[0]!r}.")
    position = {name: i for i, name in enumerate(names)}
    return frame.iloc[:, [position[name] for name in wanted]]


def _positions(chosen: Any, names: list[str]) -> set[int]:
    """Columns given by name, by position or as a mask."""
    items = [] if chosen is None else list(chosen) if np.ndim(chosen) else [chosen]
    if len(items) == len(names) and all(isinstance(item, bool | np.bool_) for item in items):
        return set(np.flatnonzero(items).tolist())
    for item in items:
        if item not in names and item not in range(len(names)):
            raise DataError(f"categorical_features names {item!r}, which is not a column.")
    return {names.index(item) if isinstance(item, str) else int(item) for item in items}
