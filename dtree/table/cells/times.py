"""Dates, clock times and durations in their common spellings.

pandas' guess_datetime_format finds none for 3/25/24, 1:05 PM, Mar 2024 or 25 MAR 2024, and when
told that the day comes first it reads 2024-01-02 as February.
"""

import re
from datetime import datetime, timedelta

from dtree.table.cells.numbers import PLAIN_SIGNS

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|[ety]|ust|t?ember|ober)?)\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)"
_CLOCK = r"(?P<hour>\d+):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_TIME = rf"(?:(?:,? +|t){_CLOCK} ?(?:z|utc|gmt)?(?P<zone>[-+]\d\d(?::?\d\d)?)?)?"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<year>\d{{4}})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?{_TIME}",
        rf"(?P<first>\d\d?)[-/.](?P<then>\d\d?)[-/.]{_YEAR}{_TIME}",
        rf"{_WEEKDAY}{_DAY}\.?[- /]?{_MONTH},?[- /]?{_YEAR}{_TIME}",
        rf"{_WEEKDAY}{_MONTH}[- /]{_DAY},?[- /]{_YEAR}{_TIME}",
        rf"{_MONTH}[- /](?P<year>\d{{4}})",
        r"(?P<year>\d{4})[-/年](?P<month>\d\d|\d(?=月))月?",
        rf"(?P<year>\d{{4}})(?:(?P<month>\d\d)(?:(?P<day>\d\d){_TIME})?)?",
    )
]
_DURATION = re.compile(rf"(?:(?P<days>-?\d{{1,6}}) days?,? ?\+?)?(?P<minus>-)?(?:{_CLOCK})?", re.I)


def split_date(text: str) -> re.Match[str] | None:
    text = " ".join((text if text.isascii() else text.translate(PLAIN_SIGNS)).split())
    return next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)


def read_date(
    cell: object, day_first: bool | None = None, last_year: int | None = None
) -> datetime:
    """In UTC. `day_first` settles 01/02/2024, and `last_year` the century of 01/02/24."""
    found = split_date(str(getattr(cell, "start_time", cell)).removesuffix(".0"))
    if not found:
        raise ValueError(f"{cell!r} is not a date")
    part = found.groupdict()
    name = (part.get("month") or "1")[:3].lower()
    month = _MONTHS.index(name) + 1 if name in _MONTHS else int(name)
    day, year = int(part.get("day") or 1), int(part["year"])
    if "first" in part:
        month, day = int(part["first"]), int(part["then"])
        if month > 12 or (day <= 12 and ("/" not in found[0] if day_first is None else day_first)):
            month, day = day, month
    if len(part["year"]) == 2:
        year = (last := last_year or 2049) - (last - year) % 100
    seconds = _seconds(part)
    if zone := part.get("zone"):
        seconds -= 3600 * int(zone[:3]) + 60 * int(zone[0] + "0" + zone[3:].lstrip(":"))
    return datetime(year, month, day) + timedelta(0, seconds)


def read_duration(cell: object) -> timedelta:
    """8:30 is eight and a half hours, whether it is a length of time or a time of day."""
    found = _DURATION.fullmatch(" ".join(str(cell).translate(PLAIN_SIGNS).split()))
    if not found or not (found["days"] or 0 < len(found["hour"] or "") < 8):
        raise ValueError(f"{cell!r} is not a time")
    seconds = _seconds(found.groupdict())
    return timedelta(int(found["days"] or 0), -seconds if found["minus"] else seconds)


def _seconds(part: dict[str, str]) -> float:
    hour, half = int(part.get("hour") or 0), (part.get("half") or "").lower()
    hour = hour % 12 + 12 * (half == "pm") if half else hour
    return 3600 * hour + 60 * int(part.get("minute") or 0) + float(part.get("second") or 0)
