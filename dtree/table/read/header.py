"""Find where a table starts in a grid of cells, and whether its first row names the columns."""

from collections.abc import Sequence
from itertools import compress, pairwise
from statistics import median_high

import numpy as np
import pyarrow as pa

from dtree.table.read.cells import matches
from dtree.table.read.dates import ANY_DATE
from dtree.table.read.numbers import ANY_NUMBER, MARKERS

Rows = Sequence[Sequence[str]]
MAX_TITLE_ROWS = 50
ANY_VALUE = f"{ANY_NUMBER}|{ANY_DATE}"


def _are_values(cells: Sequence[str]) -> list[bool]:
    return list(matches(pa.array(cells, pa.string()), ANY_VALUE))


def _values_among(columns: Rows) -> set[str]:
    cells = list({cell for column in columns for cell in column})
    return set(compress(cells, _are_values(cells)))


def _is_blank(cell: str) -> bool:
    return cell in ("", "?") or cell.lower() in MARKERS


def first_table_row(rows: Rows) -> int:
    """Skip titles and comments: rows at the top that fill fewer cells than the table's do."""
    filled = [list(filter(None, map(str.strip, row))) for row in rows]
    used = [index for index, cells in enumerate(filled) if cells]
    if not used:
        return 0
    usual = median_high(len(filled[index]) for index in used[len(used) // 2 :])
    for position, index in enumerate(used[:-1][:MAX_TITLE_ROWS]):
        cells, following = filled[index], used[position + 1]
        if cells[0].startswith("#") and (len(cells) != usual or following > index + 1):
            continue
        set_apart = following > index + 1
        is_full = len(filled[following]) >= usual > 1
        if set_apart and is_full and _header_follows(rows, used[position + 1 :][:2], usual - 1):
            continue
        if len(cells) >= usual or all(_are_values(cells)):
            return index
        # A short row may be a header that leaves the row labels unnamed, or data with blanks.
        is_unnamed_first = len(cells) == usual - 1 and not rows[index][0].strip()
        above_words = not any(_are_values(filled[following]))
        is_title = (
            (len(cells) == 1 and not is_unnamed_first)
            or (set_apart and len(cells) < usual - 1)
            or (set_apart and above_words)
            or _header_follows(rows, used[position + 1 :], len(cells))
            or (2 * len(cells) <= usual and above_words)
        )
        if not is_title:
            return index
    return used[min(len(used) - 1, MAX_TITLE_ROWS)] if usual > 1 else used[0]


def _header_follows(rows: Rows, later: Sequence[int], n_cells: int) -> bool:
    """Whether a fuller row of words, with numbers under it, comes within a few rows."""
    for index, below in pairwise(later[:6]):
        names = [cell.strip() for cell in rows[index] if not _is_blank(cell.strip())]
        if len(names) > n_cells:
            values = [cell.strip() for cell in rows[below]]
            return not any(_are_values(names)) and any(_are_values(values))
    return False


def has_header(columns: Sequence[Sequence[str]]) -> bool:
    """Names are words above numbers, or words that their own column does not repeat."""
    words_over_values = repeated = unrepeated = 0
    values_on_top: list[str] = []
    values = _values_among(columns)
    for top, *below in columns:
        below = [cell for cell in below if not _is_blank(cell)]
        if _is_blank(top):
            continue
        if top in values:
            values_on_top.append(top)
        elif 2 * sum(cell in values for cell in below) > len(below):
            words_over_values += 1
        elif top in below:
            repeated += 1
        else:
            unrepeated += 1
    if words_over_values:
        return words_over_values + unrepeated > repeated or not values_on_top
    if values_on_top:
        return not repeated and _count_up(values_on_top, columns)
    return repeated < unrepeated or _repeats_whole_row(columns)


def has_units_row(columns: Rows) -> bool:
    """A second row with no number in it, and a word where number columns should start."""
    if len(columns[0]) < 4 or any(_are_values([column[1] for column in columns])):
        return False
    values = _values_among([column[2:5] for column in columns])
    n_units = n_labels = 0
    for _, unit, *below in columns:
        known = [cell for cell in below[:3] if not _is_blank(cell)]
        if unit in below and not _is_blank(unit):
            return False
        if not _is_blank(unit):
            over_numbers = bool(known) and all(cell in values for cell in known)
            n_units += over_numbers
            n_labels += not over_numbers
    return n_units > n_labels


def _count_up(tops: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Numbers as names: years, or the 0, 1, 2 that pandas writes."""
    if len(tops) < 2 or not all(top.isdecimal() and len(top) < 5 for top in tops):
        return False
    names = np.array([int(top) for top in tops])
    if names[0] == 0 and len(tops) > 2:
        in_order = (np.diff(names) == 1).all()
    else:
        in_order = 1900 <= names[0] <= names[-1] <= 2100 and (np.diff(names) > 0).all()
    return bool(in_order) and not all(column[0] in column[1:] for column in columns[-2:])


def _repeats_whole_row(columns: Sequence[Sequence[str]]) -> bool:
    """Files joined end to end repeat their header, whose names occur nowhere else."""
    top, *below = zip(*columns, strict=True)
    others = [row for row in below if row != top]
    shares_a_cell = any(a == b for row in others for a, b in zip(row, top, strict=True))
    return len(top) > 2 and len(others) > 2 * (len(below) - len(others)) and not shares_a_cell
