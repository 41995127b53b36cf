"""New cells as values, by what training settled. Every route to a prediction comes here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dtree.arrays import Array, Floats
from dtree.table.cells.blanks import text_of
from dtree.table.cells.labels import label_reader
from dtree.table.notes import Doubt
from dtree.table.schema import UNSEEN, Feature
from dtree.table.spelling import UNSETTLED, Spelling
from dtree.table.values.clues import Clues, evidence
from dtree.table.values.ordered import Values, blank_notes, read_values
from dtree.table.values.raw import Cells, distinct
from dtree.wording import counted, examples


def read_features(
    features: Sequence[Feature],
    columns: Sequence[Cells],
    given: Spelling = UNSETTLED,
    semicolons: bool = False,
) -> list[Values]:
    """Only where some column plainly has another decimal mark or date order do all follow that."""
    pairs = list(zip(features, columns, strict=True))
    shown = [(f.spelling, evidence([cells])) for f, cells in pairs if not f.is_nominal]
    nearby: dict[str, Any] = {}
    reopened: dict[str, Any] = {}
    for name in ("decimal", "day_first"):
        both = [(getattr(old, name), getattr(new, name)) for old, new in shown]
        votes = [new for _, new in both if new is not None]
        if other := [new for old, new in both if None not in (old, new) and old != new]:
            reopened[name] = None
        nearby[name] = next(iter(other or votes), None)
    found = []
    for feature, cells in pairs:
        if feature.is_nominal:
            found.append(_read_labels(feature, cells, given))
            continue
        clues = Clues(given, replace(feature.spelling, **reopened), Spelling(**nearby), semicolons)
        found.append(read := read_values(feature.kind, cells, clues))
        read.remarks[:0] = blank_notes(read, feature.kind, [*read.markers])
        if {feature.spelling.day_first, read.spelling.day_first} == {True, False}:
            swapped = "day and month are in another order than the training dates were read in."
            read.remarks.append(Doubt(swapped))
    return found


def as_numbers(feature: Feature, values: Array) -> Floats:
    """What `read_features` gives, encoded."""
    if feature.is_nominal:
        return np.where(values < 0, np.nan, np.where(values < len(feature.labels), values, UNSEEN))
    if feature.kind == "number":
        return np.asarray(values, dtype=np.float64)
    return np.where(np.isnat(values), np.nan, values.view(np.int64) / 1e6)


def _read_labels(feature: Feature, cells: Cells, given: Spelling) -> Values:
    """Positions among the feature's labels and, after them, any new ones. A blank is -1."""
    found, codes = distinct(cells)
    missing = (*feature.spelling.missing, *given.missing)
    read = label_reader(feature.labels, feature.spelling.aliases, missing)
    labels = [None if cell in given.missing else read(cell) for cell in found]
    position = {text: code for code, text in enumerate(feature.labels)}
    respelt: Counter[str] = Counter()
    blank: Counter[str] = Counter()
    unseen: Counter[str] = Counter()
    n_known, rows = len(position), np.bincount(codes, minlength=len(found)).tolist()
    for cell, label_, n_rows in zip(found, labels, rows, strict=True):
        text = (text_of(cell) or "").strip()
        if label_ is None:
            blank[text] += n_rows * bool(text)
        elif position.setdefault(label_, len(position)) >= n_known:
            unseen[label_] += n_rows
        elif text != label_.strip():
            respelt[text] += n_rows
    remarks = [
        kind(f"{counted(some.total(), 'cell')} {what}: {examples([*+some])}.")
        for some, kind, what in (
            (respelt, str, "matched to the training spelling"),
            (blank, str, "read as missing"),
            (unseen, Doubt, "with a value that training never saw"),
        )
        if some.total()
    ]
    new_codes = np.array([-1 if text is None else position[text] for text in labels], dtype=int)
    return Values(new_codes[codes], feature.spelling, remarks=remarks, labels=[*position])
