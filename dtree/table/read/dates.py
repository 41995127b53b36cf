"""Dates in their common spellings, rewritten as ISO 8601 and parsed in one call."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree.table.read.cells import matches

_MONTHS = (
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?"),
    *("aug(?:ust)?", "sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
)
_MONTH = f"(?i:{'|'.join(_MONTHS)})"
_WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_ZONE = r"(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)"
_TIME = rf"((?:,? +|T){_CLOCK}(?: ?[AaPp][Mm])?(?: ?{_ZONE})?)?"
_YEAR = r"(\d{4}|\d\d)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"

_ISO = rf"\d{{4}}-\d\d-\d\d(?:[ T]{_CLOCK}Z?)?"
_EITHER_ORDER = rf"(\d\d?)[-/.](\d\d?)[-/.]{_YEAR}{_TIME}"
_VERSION_NUMBER = r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d"
# Each spelling, and its parts as year-month-day and time.
_SPELLINGS = (
    (rf"(\d{{4}})[-/.年](\d\d?)[-/.月](\d\d?)日?{_TIME}", r"\1-\2-\3\4"),
    (r"(\d{4})[-/年](0[1-9]|1[0-2]|[1-9]月)月?", r"\1-\2-1"),
    (rf"{_WEEKDAY}{_DAY}\.?[- /]?({_MONTH})\.?,?[- /]?{_YEAR}{_TIME}", r"\3-\2-\1\4"),
    (rf"{_WEEKDAY}({_MONTH})\.?[- /]{_DAY},?[- /]{_YEAR}{_TIME}", r"\3-\1-\2\4"),
    (rf"({_MONTH})\.?[- /](\d{{4}})", r"\2-\1-1"),
)
ANY_DATE = "|".join([_EITHER_ORDER, *(pattern for pattern, _ in _SPELLINGS)])


@dataclass(frozen=True)
class Dates:
    values: NDArray[np.datetime64]  # NaT where the text is not a date
    guessed_from: str | None = None  # a text whose day and month could be swapped
    day_first: bool | None = None
    zoned: bool = False


def evident_day_first(texts: pa.Array) -> bool | None:
    """A part above 12 can only be the day."""
    texts = texts.filter(matches(texts, _EITHER_ORDER))
    above_twelve = r"(?:1[3-9]|2\d|3[01])[-/.].*"
    first = int(matches(texts, above_twelve).sum())
    second = int(matches(texts, rf"\d+[-/.]{above_twelve}").sum())
    return None if first == second else first > second


def parse_iso(cells: pa.Array) -> NDArray[np.datetime64] | None:
    """The quick way for a column of ISO dates with no blanks; None for any other."""
    if not re.fullmatch(_ISO, cells[0].as_py()):
        return None
    try:
        return np.array(cells.cast(pa.timestamp("us")))
    except pa.ArrowInvalid:
        return None


def parse_dates(texts: pa.Array, day_first: bool | None, likely: bool | None) -> Dates:
    """`day_first` is an order to obey; `likely` is used where the column itself gives no hint."""
    is_iso = matches(texts, _ISO)
    if is_iso.all():
        return Dates(_from_iso(texts))
    is_date = matches(texts, ANY_DATE) & ~matches(texts, _VERSION_NUMBER)
    texts = pc.if_else(is_date, texts, "")
    either = texts.filter(matches(texts, _EITHER_ORDER))
    guessed_from = None
    if len(either) and day_first is None:
        day_first = evident_day_first(either)
        if day_first is None:
            guessed_from = either[0].as_py()
            day_first = "/" not in guessed_from if likely is None else likely
    order = r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"
    for pattern, parts in (*_SPELLINGS, (_EITHER_ORDER, order)):
        texts = pc.replace_substring_regex(texts, f"^{pattern}$", parts)
    if matches(texts, f".*{_MONTH}.*").any():
        for number, month in enumerate(_MONTHS, 1):
            texts = pc.replace_substring_regex(texts, f"(?i)-{month}-", f"-{number}-")
    # As in strptime, the years 69 to 99 are in the twentieth century.
    for pattern, parts in ((r"^(69|[7-9]\d)-", r"19\1-"), (r"^(\d\d)-", r"20\1-")):
        texts = pc.replace_substring_regex(texts, pattern, parts)
    afternoon = matches(texts, r".*[ T](?:0?\d|1[01]):.*[Pp][Mm].*")
    after_midnight = matches(texts, r".*[ T]12:.*[Aa][Mm].*")
    zoned = bool(matches(texts, r".*:\d\d.*[-+]\d\d(?::?\d\d)?").any())
    texts = pc.replace_substring_regex(texts, r" ?(?:[AaPp][Mm]|UTC|GMT)|[,月]", "")
    hours = (12 * (afternoon.astype(int) - after_midnight)).astype("timedelta64[h]")
    return Dates(_from_iso(texts) + hours, guessed_from, day_first if len(either) else None, zoned)


def _from_iso(texts: pa.Array) -> NDArray[np.datetime64]:
    moments = pd.to_datetime(texts.to_pandas(), format="ISO8601", errors="coerce", utc=True)
    return np.asarray(moments.dt.tz_localize(None), dtype="datetime64[us]")
