"""Values into JSON, and out of JSON that nobody has vouched for."""

from datetime import date, datetime
from math import inf, isfinite
from typing import Any

import numpy as np
import pandas as pd

from dtree.arrays import Floats
from dtree.errors import DataError
from dtree.table.schema import label

LARGEST = 1e300


def require(holds: Any, problem: str) -> None:
    if not holds:
        raise DataError(f"The model file is damaged: {problem}.")


def get(saved: Any, key: str, kind: type) -> Any:
    """The types must be the same, so that true is no whole number."""
    require(type(saved) is dict and key in saved, f'"{key}" is missing')
    require(kind is object or type(saved[key]) is kind, f'"{key}" has the wrong type')
    if type(saved[key]) is str:
        saved[key].encode()  # JSON can spell half a character, which no export could write
    return saved[key]


def list_of(saved: Any, key: str, kind: type) -> list[Any]:
    items: list[Any] = get(saved, key, list)
    require(all(type(item) is kind for item in items), f'"{key}" holds the wrong type')
    return items


def whole(saved: Any, key: str, low: int, high: int) -> int:
    value: int = get(saved, key, int)
    require(low <= value <= high, f'"{key}" is out of range')
    return value


def number(saved: Any, key: str, low: float = -inf, high: float = inf) -> float:
    value = get(saved, key, object)
    require(type(value) in (int, float), f'"{key}" is not a number')
    require(isfinite(value) and low <= value <= high, f'"{key}" is out of range')
    return float(value)


def numbers(
    saved: Any, key: str, length: int, low: float = -LARGEST, high: float = LARGEST
) -> Floats:
    items = get(saved, key, list)
    require(len(items) == length, f'"{key}" has {len(items):,} items, not {length:,}')
    require(set(map(type, items)) <= {int, float}, f'"{key}" holds something other than numbers')
    values = np.array(items, dtype=np.float64)
    require(((values >= low) & (values <= high)).all(), f'"{key}" holds a number out of range')
    return values


def literal(value: Any) -> str | int | float | bool:
    """A category or class as every language can write it. An unusual type becomes its text."""
    plain = value.item() if isinstance(value, np.generic) else value
    if type(plain) in (str, int, bool) or (type(plain) is float and isfinite(plain)):
        return plain if label(plain) == label(value) else label(value)
    return label(value)


def store_value(value: Any) -> Any:
    if isinstance(value, date):
        return {"time" if isinstance(value, datetime) else "date": value.isoformat()}
    return literal(value)


def restore_value(saved: Any) -> Any:
    if type(saved) is dict and "date" in saved:
        return date.fromisoformat(get(saved, "date", str))
    if type(saved) is dict:
        moment = pd.Timestamp(get(saved, "time", str))
        require(pd.notna(moment), "a category is not a date")
        return moment
    is_plain = type(saved) in (str, int, bool) or (type(saved) is float and isfinite(saved))
    require(is_plain, "a category or class is not a single value")
    str(saved).encode()
    return saved
