"""Split lines into cells, and find the separator that does it most evenly."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import pyarrow as pa

from dtree.table.read.cells import matches
from dtree.table.read.numbers import ANY_NUMBER

# Among equally even separators the earlier wins: commas and spaces also occur inside values.
SEPARATORS = ("\t", ";", "|", ",", "\N{FULLWIDTH COMMA}", " ")
_BLANKS = re.compile(r'("[^"]*")|[\t\u3000]')


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (_tabs_as_spaces(line).strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _tabs_as_spaces(line: str) -> str:
    if "\t" not in line and "\u3000" not in line:
        return line
    return _BLANKS.sub(lambda found: found[1] or " ", line)


def find_separator(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip() and not line.startswith("#")] or lines
    scores = {separator: _evenness(lines, separator) for separator in SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    top, *below = (line.strip() for line in lines)
    is_one_name = not any(separator in top for separator in SEPARATORS[:-1])
    over_numbers = bool(below) and matches(pa.array(below), ANY_NUMBER).all()
    if scores[best] > 0 and not (best == "," and is_one_name and over_numbers):
        return best
    # One column. A comma can then only be part of a value, such as 1,5.
    return "\t" if any("," in line for line in lines[1:]) and "," not in lines[0] else ","


def _evenness(lines: list[str], separator: str) -> float:
    """The share of rows with the commonest width, adjusted for what the cells look like."""
    if separator != " " and not any(separator in line for line in lines):
        return 0
    try:
        rows = [row for row in split_rows(lines, separator) if row]
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, n_even = max(widths.items(), key=lambda item: (item[1], item[0]))
    if len(rows[0]) == width - 1 and lines[0].startswith('"'):
        n_even += 1  # R leaves out the name above its row names
    share = n_even / len(rows)
    cells = pa.array([cell.strip() for row in rows[-20:] for cell in row[:100]], pa.string())
    numeric = float(matches(cells, ANY_NUMBER).mean())
    if separator == " ":
        # Prose has spaces too, so they must line up nearly everywhere and leave no commas behind.
        loose = matches(cells, r".*[,;|].*") & ~matches(cells, ANY_NUMBER)
        is_table = share >= 0.7 and loose.mean() < 0.1 and max(map(len, rows[:10])) > 1
        top_is_whole = len(rows[0]) == 1 and not numeric
        return share - 0.15 + 0.3 * numeric if is_table and not top_is_whole else 0
    if 2 * sum(widths.values()) < len(rows) and len(rows[-1]) == 1:
        return 0
    # Where a tab or semicolon splits as evenly as the comma, the commas are inside the values.
    rare = 0.1 if separator in "\t;|" else 0
    holds_tabs = matches(cells, r".*\t.*").mean() > 0.1
    return share + rare + 0.3 * numeric - (0.3 if holds_tabs else 0)
