"""Numbers as people write them: 1,234.5, 1.234,5, $12, 12 %, (3)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree.table.read.cells import among, matches

# Missing only among numbers or dates. The first set carries over to words in the same file.
PORTABLE_MARKERS = frozenset({"na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "nat", "\\n"})
MARKERS = PORTABLE_MARKERS | {"none", "nil", "missing", ".", "..", "-", "--", "–", "—"}  # noqa: RUF001
MARKERS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}

_UNIT = r"(?:US|R|A|C|HK|NT)?\p{Sc}|[%％元円]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|kr|zł"  # noqa: RUF001
_SPACE = r"[\p{Zs}]"
_GROUP = r"\p{Zs}'’"  # noqa: RUF001
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_OTHER_MARK = {".": ",", ",": "."}
_SIGN = r"[-+\x{2212}]?"
_INFINITY = r"(?i:inf|infinity|∞)"


def _pattern(decimal: str) -> str:
    group = f"[{_OTHER_MARK[decimal]}{_GROUP}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}})"
    digits = rf"(?:(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}|{_INFINITY})"
    amount = rf"(?:(?:{_UNIT}){_SPACE}*{digits}|{digits}(?:{_SPACE}*(?:{_UNIT}))?)"
    return rf"{_SIGN}{amount}|(?:{_UNIT}){_SPACE}*(?:{_SIGN}{digits}|\({digits}\))|\({amount}\)"


PATTERNS = {mark: _pattern(mark) for mark in ".,"}
ANY_NUMBER = "|".join(PATTERNS.values())
PLAIN_NUMBER = rf"[-+]?(?:\d+\.?\d*|\.\d+){_EXPONENT}"


def evident_decimal(cells: pa.Array) -> str | None:
    """The mark that more cells can only be read with. 1,234 says nothing; 1,23 does."""
    with_comma = pc.match_substring(cells, ",")
    cells = cells.filter(pc.or_(with_comma, pc.match_substring(cells, ".")))
    point, comma = (int(matches(cells, PATTERNS[mark]).sum()) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def parse_plain(cells: pa.Array, missing: set[str]) -> pa.Array | None:
    """The quick way for a column of bare numbers; None if any cell is something else."""
    absent = among(cells, missing)
    if absent.any():
        cells = pc.if_else(absent, None, cells)
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    if not pc.all(pc.is_finite(values)).as_py():
        return None
    if not absent.any() and matches(cells[:50], r"-?\d+").all():
        try:
            return cells.cast(pa.int64())
        except pa.ArrowInvalid:
            return values
    return values


def parse_numbers(texts: pa.Array, decimal: str) -> NDArray[np.float64]:
    """The value of each text, NaN where it is not a number. 12% is 12."""
    readable = matches(texts, PATTERNS[decimal])
    bare = texts.filter(readable)
    negative = matches(bare, r"[^\d]*[-(\x{2212}].*")
    infinite = matches(bare, f".*{_INFINITY}.*")
    bare = pc.replace_substring(pc.replace_substring(bare, _OTHER_MARK[decimal], ""), ",", ".")
    if not matches(bare, PLAIN_NUMBER).all():
        bare = pc.replace_substring_regex(bare, rf"{_UNIT}|[{_GROUP}()\x{{2212}}]", "")
    sizes = np.abs(pc.if_else(infinite, "inf", bare).cast(pa.float64()).to_numpy())
    values = np.full(len(texts), np.nan)
    values[readable] = np.where(negative, -sizes, sizes)
    return values


def units_in(texts: pa.Array) -> list[str]:
    """The currency and percent signs that the texts carry."""
    found = pc.extract_regex(texts, f"(?P<unit>{_UNIT})").drop_null()
    return sorted(pc.unique(found.field("unit")).to_pylist())
