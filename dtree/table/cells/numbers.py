"""Numbers as people write them: 1,234.5, 1.234,5, $12, 12 %, (3), <0.5, 125K."""

import math
import re

# Chinese and Japanese keyboards type full-width digits and signs.
PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x2212: ord("-")}
UNIT = r"(?:US|R|A|C|HK|NT)?[$¢-¥฿₠-⃀￠￡￥￦]|[%元円]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|kr|zł"
BARE = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
NUMBER = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥])?\s*(?P<sign>[-+(]?)(?:(?:{UNIT})\s*(?P<late_sign>[-+(]?))?"
    r"(?P<digits>[.,]?\d(?:[\d.,'’]|\s(?=\d))*+)(?:[eE](?P<power>[-+]?\d{1,4}))?"
    rf"(?P<times>[kKM万亿])?(?:\s*(?:{UNIT}))?(?P<end>[-)]?)"
)
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d?\d?(?:[{other}\s'’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_POWERS = {None: 0, "k": 3, "K": 3, "M": 6, "万": 4, "亿": 8}


def split_number(text: str) -> re.Match[str] | None:
    return NUMBER.fullmatch(text.strip() if text.isascii() else text.translate(PLAIN_SIGNS).strip())


def decimal_marks(digits: str) -> list[str]:
    """The marks that these digits can be read with: both for 1,234, but one for 1,23."""
    return [mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits)]


def read_number(cell: object, decimal: str | None = None, percent: float | None = None) -> float:
    """`decimal` settles a text with two readings, and `percent` is the value of 1%."""
    if not isinstance(cell, str):
        return float(cell)  # type: ignore[arg-type]
    if BARE.fullmatch(cell) and ("." if decimal == "," else ",") not in cell:
        return float(cell.replace(",", "."))
    found = split_number(cell)
    marks = decimal_marks(found["digits"]) if found else []
    signs = found["sign"] + (found["late_sign"] or "") + found["end"] if found else ""
    if not found or not marks or signs not in _SIGNS:
        raise ValueError(f"{cell!r} is not a number")
    whole, _, fraction = found["digits"].partition(decimal if decimal in marks else marks[0])
    # Scaling by the exponent is exact, where 7 * 0.01 is not 0.07.
    power = int(found["power"] or 0) + _POWERS[found["times"]]
    power -= 2 * (percent == 0.01 and "%" in found[0])
    value = _SIGNS[signs] * float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}e{power}")
    if found["bound"] in ("<", ">"):  # the nearest value on that side keeps the order
        return math.nextafter(value, math.inf if found["bound"] == ">" else -math.inf)
    return value
