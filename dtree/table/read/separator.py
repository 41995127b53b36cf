"""What stands between the cells of a text, and around them."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from dtree.table.cells.labels import label_key
from dtree.table.read.header import is_value

SIGNS = "\t;|,\N{FULLWIDTH COMMA}"
_QUOTED = re.compile(rf'(?<![^\s{SIGNS}])"(?:[^"]|"")*+"')
_LONG_CELL = re.compile(rf"(?<=[^{SIGNS}]{{20}})[^{SIGNS}]+")


def find_separator(head: str, names: tuple[str, ...]) -> str:
    """CleverCSV chooses, but only among signs that are on most lines.

    Left to itself, it takes any separator over none, and spaces over a sign that is on every line.
    """
    if separator := _between_names(head, names):
        return separator
    every = [line.strip(" ") for line in _QUOTED.sub("q", head).splitlines() if line.strip()]
    top, *below = lines = [line for line in every if not line.startswith("#")] or every or [""]
    common = [sign for sign in SIGNS if 2 * sum(sign in line for line in lines) >= len(lines)]
    signs = [sign for sign in SIGNS if sign in common or sign in lines[-1]]
    words = (word for line in below for word in re.split("[ \t;|]", line) if "," in word)
    if ("," not in top or set(common) - {","}) and below and all(map(is_value, words)):
        signs = [sign for sign in signs if sign != ","]  # the commas are inside numbers
    is_aligned = all(re.match(r"[^\t]*\d   +\d", line) for line in lines)
    if (not signs or (signs == ["\t"] and is_aligned)) and _spaces_line_up(lines):
        return " "
    if len(signs) > 1:  # It is slow, so it gets the first few lines and some from below any title.
        import clevercsv  # slow to load too, and most files have only one such sign

        some = [_LONG_CELL.sub("", line)[:300] for line in lines[:4] + lines[4:][-12:]]
        dialect = clevercsv.Detector().detect("\n".join(some), delimiters=signs)
        signs = [dialect.delimiter] if dialect and dialect.delimiter else signs
    return signs[0] if signs else "\t" if "," in head else ","


def _between_names(head: str, names: tuple[str, ...]) -> str | None:
    """The separator of a line that holds all these names."""
    wanted = set(map(label_key, names))
    for line in head.splitlines()[:10] if wanted else ():
        for separator in SIGNS + " " if len(wanted) > 1 else "\t":
            if wanted <= {label_key(cell.strip('" ')) for cell in line.split(separator)}:
                return separator
    return None


def _spaces_line_up(lines: list[str]) -> bool:
    """Names and phrases have spaces too, but not equally many, or not under a single word."""
    rows = [line.split() for line in lines]
    width, n_even = Counter(map(len, rows)).most_common()[0]
    is_one_name = len(rows[0]) == 1 and not any(map(is_value, rows[-1]))
    are_values = len(rows[0]) != width and all(map(is_value, lines[1:]))  # such as 1 Dec 2024
    return width > 1 and n_even >= 0.7 * (len(rows) - 1) and not (is_one_name or are_values)


def find_quote(text: bytes, separator: str) -> str:
    """Weka's single quote, if every cell of the file is written as Weka would write it."""
    if separator != "," or b"'" not in text:
        return '"'
    cell = r"""(?: *'(?:[^'\\\n]|\\.)*' *|[^'"\\,\n]*)"""
    is_weka = pc.match_substring_regex(pa.scalar(text, pa.string()), f"^(?:{cell}[,\n])*$")
    return "'" if is_weka.as_py() else '"'
