"""How one column's cells became values, so that new cells can be read the same way."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Spelling:
    """What the training cells settled. None, or nothing listed, where they left it open."""

    missing: tuple[str, ...] = ()  # texts that mean a blank, beside "" and "?"
    aliases: tuple[tuple[str, str], ...] = ()  # a text, and the category it was merged into
    decimal: str | None = None
    percent: float | None = None  # the value of "1%": 1 in text, 0.01 in a workbook
    decorated: bool = False  # whether any number had a unit, a thousands mark or a bound
    date_formats: tuple[str, ...] = ()  # for strptime; none if the dates were ISO or typed
    day_first: bool | None = None
    last_year: int | None = None  # the latest year that two digits can mean
