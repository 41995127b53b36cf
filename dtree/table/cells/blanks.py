"""Cells that hold nothing."""

from numbers import Integral, Real

BLANKS = ("", "?")
# Blank among words too, unless the column has such a category.
NULL_WORDS = {"na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "nat", "\\n"}
# Blank among numbers, dates and durations.
NO_VALUE_WORDS = NULL_WORDS | {"none", "nil", "missing", "unknown", ".", "..", "-", "--", "–", "—"}
NO_VALUE_WORDS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_VALUE_WORDS |= {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}


def text_of(cell: object) -> str | None:
    """A cell as people write it, so 3.0 is "3". None for None, NaN and their like."""
    if isinstance(cell, str):
        return cell
    is_float = isinstance(cell, Real) and not isinstance(cell, Integral)
    text = str(cell + 0).removesuffix(".0") if is_float else str(cell)  # type: ignore[operator]
    return None if text in ("None", "nan", "NaN", "NaT", "<NA>") else text


def has_no_value(cell: object, missing: tuple[str, ...] | frozenset[str] = ()) -> bool:
    """In a column of numbers, dates or durations."""
    text = (text_of(cell) or "").strip()
    return text in BLANKS or text in missing or text.lower() in NO_VALUE_WORDS
