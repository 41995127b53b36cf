"""Numbers as people write them: 1,234.5, 1.234,5, $12, 12 %, (3)."""

import re
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree.table.read.cells import joined, matches

# Missing only among numbers or dates. The first set carries over to words in the same file.
PORTABLE_MARKERS = frozenset({"na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "nat", "\\n"})
MARKERS = PORTABLE_MARKERS | {"none", "nil", "missing", ".", "..", "-", "--", "–", "—"}
MARKERS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}

_UNIT = r"(?:US|R|A|C|HK|NT)?\p{Sc}|[%％元円]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|kr|zł"
_SPACE = r"[\p{Zs}]"
_GROUP = r"\p{Zs}'’"
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_OTHER_MARK = {".": ",", ",": "."}
_SIGN = r"[-+\x{2212}]?"
_INFINITY = r"(?i:inf|infinity|∞)"


def _pattern(decimal: str) -> str:
    group = f"[{_OTHER_MARK[decimal]}{_GROUP}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}})"
    digits = rf"(?:(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}|{_INFINITY})"
    amount = rf"(?:(?:{_UNIT}){_SPACE}*{digits}|{digits}(?:{_SPACE}*(?:{_UNIT}))?)"
    sign_after_unit = rf"(?:{_UNIT}){_SPACE}*(?:{_SIGN}{digits}|\({digits}\))"
    return rf"{_SIGN}{amount}|\({amount}\)|{digits}-|{sign_after_unit}"


PATTERNS = {mark: _pattern(mark) for mark in ".,"}
ANY_NUMBER = "|".join(PATTERNS.values())
PLAIN_NUMBER = rf"[-+]?(?:\d+\.?\d*|\.\d+){_EXPONENT}"
_BARE = {".": re.compile(PLAIN_NUMBER), ",": re.compile(PLAIN_NUMBER.replace(r"\.", ","))}


def evident_decimal(cells: pa.Array) -> str | None:
    """The mark that more cells can only be read with. 1,234 says nothing; 1,23 does."""
    with_comma = pc.match_substring(cells, ",")
    cells = cells.filter(pc.or_(with_comma, pc.match_substring(cells, ".")))
    point, comma = (int(matches(cells, PATTERNS[mark]).sum()) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def parse_plain(
    cells: pa.Array, sample: list[str], missing: frozenset[str], decimal: str
) -> pa.Array | None:
    """The quick way for a column of bare numbers; None if any cell is something else."""
    sample = [cell for cell in sample if cell not in missing]
    if not sample or not all(map(_BARE[decimal].fullmatch, sample)):
        return None
    absent = pc.is_in(cells, options=_lookup(missing))
    if absent.true_count:
        cells = pc.if_else(absent, None, cells)
    if decimal == ",":
        if b"." in joined(cells):
            return None
        cells = _with_points(cells)
    if not cells.null_count and all(cell.lstrip("-").isdecimal() for cell in sample):
        with suppress(pa.ArrowInvalid):
            if not joined(cells).translate(None, b"-0123456789"):  # Arrow would also take 0x1F
                return cells.cast(pa.int64())
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    return None if pc.is_finite(values).false_count else values


@lru_cache(maxsize=8)
def _lookup(words: frozenset[str]) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(words, pa.string()))


def _with_points(cells: pa.Array) -> pa.Array:
    """Swapping one byte for another moves no cell, so it is done to all of them at once."""
    known, offsets, letters = cells.buffers()
    letters = pa.py_buffer(letters.to_pybytes().translate(bytes.maketrans(b",", b".")))
    return pa.Array.from_buffers(
        cells.type, len(cells), [known, offsets, letters], -1, cells.offset
    )


def parse_numbers(texts: pa.Array, decimal: str) -> NDArray[np.float64]:
    """The value of each text, NaN where it is not a number. 12% is 12."""
    readable = matches(texts, PATTERNS[decimal])
    bare = texts.filter(readable)
    negative = matches(bare, r"[^\d]*[-(\x{2212}].*|.*-")
    infinite = matches(bare, f".*{_INFINITY}.*")
    bare = pc.replace_substring(pc.replace_substring(bare, _OTHER_MARK[decimal], ""), ",", ".")
    if not matches(bare, PLAIN_NUMBER).all():
        bare = pc.replace_substring_regex(bare, rf"{_UNIT}|[{_GROUP}()\x{{2212}}]|-$", "")
    sizes = np.abs(pc.if_else(infinite, "inf", bare).cast(pa.float64()).to_numpy())
    values = np.full(len(texts), np.nan)
    values[readable] = np.where(negative, -sizes, sizes)
    return values


def units_in(texts: pa.Array) -> list[str]:
    """The currency and percent signs that the texts carry."""
    found = pc.extract_regex(texts, f"(?P<unit>{_UNIT})").drop_null()
    return sorted(pc.unique(found.field("unit")).to_pylist())
