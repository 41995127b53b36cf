"""A column of cells as numbers, dates or durations. Training and new rows both come this way."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dtree.arrays import Array, Bools, Ints
from dtree.table.cells.blanks import BLANKS, has_no_value, text_of
from dtree.table.cells.numbers import BARE, UNIT, decimal_marks, read_number, split_number
from dtree.table.cells.times import read_date, read_duration, split_date
from dtree.table.notes import Doubt
from dtree.table.spelling import Kind, Spelling
from dtree.wording import counted, examples, quote

Cells = Any  # Arrow text, or a NumPy array of values that came typed, perhaps among texts
T = TypeVar("T")

DTYPES = {"number": "float64", "date": "datetime64[us]", "duration": "timedelta64[us]"}
KINDS_OF_DTYPE: dict[str, Kind] = {"M": "date", "m": "duration", **dict.fromkeys("fiu", "number")}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?")
_DIRECTIVES = {"day": "%d", "month": "%m", "hour": "%H", "minute": "%M", "second": "%S"}


@dataclass(frozen=True)
class Percent:
    """A workbook's number that is shown as a percentage."""

    value: float

    def __str__(self) -> str:
        return f"{Decimal(repr(self.value)).scaleb(2).normalize():f}%"


@dataclass(frozen=True)
class Clues:
    """What settles a cell that has two readings."""

    given: Spelling = field(default_factory=Spelling)  # by the user, and obeyed
    trained: Spelling | None = None  # followed, unless the column plainly differs
    nearby: Spelling = field(default_factory=Spelling)  # what the other columns show
    semicolons: bool = False  # spreadsheets separate by them where the comma is the decimal mark

    @property
    def missing(self) -> tuple[str, ...]:
        return (*self.given.missing, *(self.trained.missing if self.trained else ()))

    def settle(self, name: str, shown: Counter[Any]) -> Any:
        """A field of the spelling, given how many of the column's cells show each value."""
        trained = getattr(self.trained, name, None)
        if shown and not shown[trained]:
            trained = None
        ranked = getattr(self.given, name), trained, _leader(shown), getattr(self.nearby, name)
        return next((value for value in ranked if value is not None), None)


@dataclass
class Values:
    values: Any  # an array or a Categorical, with one for each row
    spelling: Spelling
    markers: Counter[str] = field(default_factory=Counter)  # rows, by the word that means blank
    unread: Counter[str] = field(default_factory=Counter)  # rows, by the text that is no value
    remarks: list[str] = field(default_factory=list)
    is_guess: bool = False  # whether a model may know better how to read these cells


def stored_kind(cells: Cells) -> Kind | None:
    return KINDS_OF_DTYPE.get(cells.dtype.kind) if isinstance(cells, np.ndarray) else None


def distinct(cells: Cells) -> tuple[list[Any], Ints]:
    """Each different cell, so that it is read once however often it occurs, and each row's."""
    if isinstance(cells, np.ndarray):
        codes, found = pd.factorize(pd.Series(cells, dtype=cells.dtype), use_na_sentinel=False)
        return found.tolist(), codes
    encoded = cells.dictionary_encode(null_encoding="encode")
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def sample(cells: Cells, size: int) -> list[Any]:
    """From the whole length of a column, since files are often sorted."""
    if len(cells) > size:
        rows = _spread(size, len(cells))
        cells = cells.take(rows.to_numpy() if isinstance(cells, np.ndarray) else rows)
    return list(cells.tolist())


@lru_cache(maxsize=8)
def _spread(size: int, length: int) -> pa.Array:
    return pa.array(np.arange(size) * (length - 1) // (size - 1))


@lru_cache(maxsize=8)
def _lookup(words: frozenset[str]) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(words, pa.string()))


def trim(cells: pa.Array) -> pa.Array:
    # As signed bytes, whitespace and all that is not ASCII sort at or below the space.
    return pc.utf8_trim_whitespace(cells) if _bytes_of(cells).min() <= ord(" ") else cells


def ends_of(cells: pa.Array) -> tuple[Array, Array]:
    """The first and last byte of each text that has any, ten times faster than Arrow finds them."""
    starts = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
    letters = _bytes_of(cells)
    return letters.take(starts[:-1], mode="clip"), letters.take(starts[1:] - 1, mode="clip")


def _bytes_of(cells: pa.Array) -> Array:
    return np.frombuffer(cells.buffers()[2] or b"x", np.int8)


def evidence(columns: Sequence[Cells]) -> Spelling:
    """The decimal mark and the date order that most of their cells can only be read with."""
    some = [column for column in columns[:: 1 + len(columns) // 100] if not stored_kind(column)]
    cells = (cell for column in some for cell in sample(column, 1_000 // len(some)))
    texts = {cell for cell in cells if isinstance(cell, str)}
    marks = _marks_shown(split_number(text) for text in texts if "." in text or "," in text)
    orders = _orders_shown(split_date(text) for text in texts if not BARE.fullmatch(text))
    return Spelling(decimal=_leader(marks), day_first=_leader(orders))


def read_values(kind: Kind, cells: Cells, clues: Clues) -> Values:
    if quick := cast(kind, cells, clues):
        return quick
    found, codes = distinct(cells)
    rows = np.bincount(codes, minlength=len(found)).tolist()
    missing = frozenset(clues.missing)
    blank = [has_no_value(cell, missing) for cell in found]
    filled = [cell for cell, is_blank in zip(found, blank, strict=True) if not is_blank]
    result = Values(np.empty(0), Spelling(missing=clues.given.missing))
    read = {"number": _numbers, "date": _dates}.get(kind, _durations)(filled, clues, result)
    values: list[Any] = [None] * len(found)
    for position, cell in enumerate(found):
        if not blank[position]:
            with suppress(ValueError, TypeError, OverflowError):
                values[position] = read(cell)
        if values[position] is None and (text := (text_of(cell) or "").strip()):
            (result.markers if blank[position] else result.unread)[text] += rows[position]
    # pandas converts a list of datetimes many times faster than NumPy does.
    result.values = pd.Series(values, dtype=DTYPES[kind]).to_numpy()[codes]
    return _without_marked(result, clues)


def cast(kind: Kind, cells: Cells, clues: Clues) -> Values | None:
    """The quick way, for typed values, bare numbers and ISO dates. None for any other column."""
    result = Values(cells, Spelling(missing=clues.given.missing))
    if isinstance(cells, np.ndarray):
        if stored_kind(cells) != kind:
            return None
        result.values = cells if kind == "number" else cells.astype(DTYPES[kind])
        return _without_marked(result, clues)
    missing, cells = frozenset({*BLANKS, "NA", *clues.missing}), trim(cells)
    some = [text for text in sample(cells, 12) if text is not None and text not in missing]
    pattern = {"number": BARE, "date": _ISO}.get(kind)
    if not (pattern and some and all(map(pattern.fullmatch, some))):
        return None
    absent = pc.is_in(cells, options=_lookup(missing))
    if absent.true_count:
        marked = cells.filter(absent).value_counts().to_pylist()
        result.markers.update({m["values"]: m["counts"] for m in marked if m["values"]})
        cells = pc.if_else(absent, None, cells)
    if (known := _cast(kind, cells, some, clues, result)) is None:
        return None
    result.values = known.to_numpy(zero_copy_only=False, writable=True)
    return _without_marked(result, clues)


def _cast(kind: Kind, cells: pa.Array, some: list[str], clues: Clues, result: Values) -> Any:
    wanted, is_whole = pa.float64() if kind == "number" else pa.timestamp("us"), False
    if kind == "number":
        decimal = clues.settle("decimal", Counter()) or "." * any("." in text for text in some)
        result.spelling = replace(result.spelling, decimal=decimal or None)
        is_whole = not cells.null_count and all(text.lstrip("-").isdecimal() for text in some)
        result.is_guess = not is_whole and not (clues.given.decimal or clues.nearby.decimal)
        if decimal == ",":
            # Swapping one byte for another moves no cell. A point then spoils the cast.
            *layout, letters = cells.buffers()
            letters = pa.py_buffer(letters.to_pybytes().translate(bytes.maketrans(b",.", b".,")))
            cells = pa.Array.from_buffers(
                cells.type, len(cells), [*layout, letters], -1, cells.offset
            )
            if commas := [text for text in some if "," in text]:
                result.remarks = [
                    f"read the comma in values such as {quote(commas[0])} as decimal."
                ]
    try:
        values = cells.cast(wanted)
    except pa.ArrowInvalid:
        return None
    if kind == "number" and pc.is_nan(values).true_count:
        return None
    if is_whole:  # only now, since as a whole number Arrow would also take 0x1F
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.int64())
    return values


def _without_marked(result: Values, clues: Clues) -> Values:
    """Infinity is no value, and a marker such as -999 is one however it is written."""
    if stored_kind(result.values) == "number":
        marked = np.isinf(result.values)
        for marker in filter(BARE.fullmatch, set(clues.missing)):
            marked |= result.values == read_number(marker, result.spelling.decimal)
        if marked.any():
            result.markers.update(map(str, map(text_of, result.values[marked].tolist())))
            result.values = np.where(marked, np.nan, result.values)
    return result


def _leader(shown: Counter[T]) -> T | None:
    top = shown.most_common(2)
    return top[0][0] if len(top) == 1 or (top and top[0][1] > top[1][1]) else None


def _marks_shown(numbers: Iterable[re.Match[str] | None]) -> Counter[str]:
    marks = (decimal_marks(found["digits"]) for found in numbers if found)
    return Counter(some[0] for some in marks if len(some) == 1)


def _orders_shown(dates: Iterable[re.Match[str] | None]) -> Counter[bool]:
    """A part above 12 can only be the day."""
    pairs = ((int(found["first"]), int(found["then"])) for found in _in_either_order(dates))
    return Counter(first > 12 for first, then in pairs if (first > 12) != (then > 12))


def _in_either_order(dates: Iterable[re.Match[str] | None]) -> list[re.Match[str]]:
    return [found for found in dates if found and "first" in found.re.groupindex]


def _numbers(cells: list[Any], clues: Clues, result: Values) -> Callable[[Any], float]:
    numbers = [split_number(cell) for cell in cells if isinstance(cell, str)]
    numbers = [found for found in numbers if found and decimal_marks(found["digits"])]
    texts = [found[0] for found in numbers if found]
    decimal = clues.settle("decimal", shown := _marks_shown(numbers))
    marked = [found for found in numbers if found and {*",."} & {*found["digits"]}]
    twofold = [found[0] for found in marked if len(decimal_marks(found["digits"])) == 2]
    unsure = decimal is None or (len(shown) > 1 and not clues.given.decimal and not clues.trained)
    if decimal is None and marked:
        decimal = "," if clues.semicolons and not any("." in text for text in texts) else "."
    percents = [str(cell) for cell in cells if isinstance(cell, Percent)]
    signs = [text for text in texts if "%" in text]
    percent = trained = clues.trained and clues.trained.percent
    percent = percent or (0.01 if percents else 1.0 if signs else None)
    dressed = [text for text in texts if not BARE.fullmatch(text) or _is_grouped(text, decimal)]
    result.spelling = replace(
        result.spelling, decimal=decimal, percent=percent, decorated=bool(dressed)
    )
    result.is_guess = bool(percent or (twofold and unsure))

    def read(cell: Any) -> float:
        if isinstance(cell, Percent):
            return read_number(str(cell), ".", percent)
        return read_number(cell, decimal, percent)

    def example(text: str) -> str:
        return f"read values such as {quote(text)} as numbers ({read(text):.15g})."

    if unsure and (commas := [text for text in twofold if "," in text or decimal == ","]):
        result.remarks.append(
            Doubt(f"{example(commas[0])} If that is wrong, set the decimal mark.")
        )
    elif signs and clues.trained and not trained:
        result.remarks.append(Doubt(f"{example(signs[0])} Training had no percent signs."))
    elif changed := dressed or [text for text in texts if "," in text]:
        result.remarks.append(example(changed[0]))
    if bounds := [text for text in dressed if text[0] in "<>≤≥"]:
        result.remarks.append(f"read bounds such as {quote(bounds[0])} as numbers at their limit.")
    if len(units := sorted(set(re.findall(UNIT, "\n".join(dressed))))) > 1:
        result.remarks.append(Doubt(f"it mixes {examples(units)}; nothing was converted."))
    return read


def _is_grouped(text: str, decimal: str | None) -> bool:
    return ("." if decimal == "," else ",") in text


def _dates(cells: list[Any], clues: Clues, result: Values) -> Callable[[Any], Any]:
    dates = [found for cell in cells if isinstance(cell, str) and (found := split_date(cell))]
    either = _in_either_order(dates)
    day_first = clues.settle("day_first", shown := _orders_shown(either))
    twofold = [d[0] for d in either if 12 >= int(d["first"]) != int(d["then"]) <= 12]
    unsure = day_first is None or (len(shown) > 1 and not clues.trained)
    if day_first is None and either:
        day_first = "/" not in either[0][0]
    if unsure and twofold and clues.given.day_first is None:
        order = "day" if day_first else "month"
        doubt = (
            f"the order of day and month in {quote(twofold[0])} is ambiguous; read {order} first"
        )
        result.remarks.append(Doubt(f"{doubt}. If that is wrong, set the order."))
    last_year = clues.trained.last_year if clues.trained else None
    if not last_year and (years := {int(d["year"]) for d in dates if len(d["year"]) == 2}):
        first, last, last_year = _century(years)
        result.remarks.append(Doubt(f"read the years of two digits as {first} to {last}."))
    if any(found.groupdict().get("zone") for found in dates):
        result.remarks.append("times with a time zone were converted to UTC.")
    period = next((cell.freqstr for cell in cells if isinstance(cell, pd.Period)), None)
    shapes = {
        re.sub(r"\d", "0", found[0]): found for found in dates if not _ISO.fullmatch(found[0])
    }
    formats = tuple(sorted({_format(found, day_first) for found in shapes.values()}))
    result.spelling = replace(
        result.spelling,
        day_first=day_first,
        last_year=last_year,
        date_formats=formats,
        period=period,
    )
    result.is_guess = bool(unsure and twofold) or last_year is not None
    return partial(read_date, day_first=day_first, last_year=last_year)


def _century(years: set[int]) -> tuple[int, int, int]:
    """The first and last year, placed as close together as can be, and the latest one to allow."""
    circle = [*sorted(years), min(years) + 100]
    gap, end = max((later - year, year) for year, later in pairwise(circle))
    last = end + (2000 if end < 50 else 1900)
    return last + gap - 100, last, last + gap // 2


def _format(found: re.Match[str], day_first: bool | None) -> str:
    directives = _DIRECTIVES | {"year": "%Y" if len(found["year"]) == 4 else "%y"}
    directives |= {"first": "%d", "then": "%m"} if day_first else {"first": "%m", "then": "%d"}
    part, text = found.groupdict(), found[0]
    if (part.get("month") or "").isalpha():
        directives["month"] = "%b" if len(part["month"]) == 3 else "%B"
    directives |= {"hour": "%I", "half": "%p"} if part.get("half") else {}
    for name in sorted(filter(part.get, part), key=found.start, reverse=True):
        text = text[: found.start(name)] + directives.get(name, "%z") + text[found.end(name) :]
    return text


def _durations(cells: Sequence[Any], clues: Clues, result: Values) -> Callable[[Any], Any]:
    return read_duration


def blank_notes(read: Values, kind: Kind, chosen: Iterable[str] = ()) -> list[str]:
    """What became blank. `chosen` are the markers that are no guess."""
    notes: list[str] = []
    if markers := read.markers:
        note = f"read {examples([*markers])} as missing in {counted(markers.total(), 'cell')}."
        notes.append(note if set(markers) <= {*BLANKS, *chosen} else Doubt(note))
    if unread := read.unread:
        cells = counted(unread.total(), "cell")
        notes.append(Doubt(f"read {cells} with no {kind} as missing: {examples([*unread])}."))
    return notes


def as_mask(flags: pa.Array) -> Bools:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)
