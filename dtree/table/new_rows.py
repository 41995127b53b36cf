"""A file of rows to predict or to test on, read as the table that a model learnt from was."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dtree.errors import DataError
from dtree.table.cells.blanks import has_no_value
from dtree.table.cells.labels import label_reader
from dtree.table.notes import about
from dtree.table.read import Reading, ReadOptions
from dtree.table.read.cells import RawColumn, RawTable
from dtree.table.read.header import is_value
from dtree.table.read.options import Hints
from dtree.table.read.reader import read_cells
from dtree.table.schema import Feature, Schema
from dtree.table.spelling import Origin
from dtree.table.values.new import read_features
from dtree.table.values.raw import Cells
from dtree.wording import counted, examples, quote

_NO_HINTS = Hints()


def read_new_rows(
    schema: Schema,
    data: bytes | str,
    name: str = "",
    options: ReadOptions | None = None,
    *,
    with_target: bool = False,
    hints: Hints = _NO_HINTS,
) -> Reading:
    """Each feature gets the schema's name, kind and labels. Other columns stay as typed.

    Rows to predict are all kept. A test file, `with_target`, loses its empty rows and totals.
    """
    wanted = [*schema.features, *[schema.target_feature] * with_target]
    names = tuple(feature.name for feature in wanted)
    hints = replace(hints, encoding=schema.encoding, names=names, keep_rows=not with_target)
    options = options or ReadOptions()
    table = read_cells(data, name, options, hints)
    if not (columns := _by_name(table, names)):
        if options.header is None and table.options.header:
            table = read_cells(data, name, replace(options, header=False), hints)
        columns = _by_place(table, wanted, not with_target, options.header is False)
    if missing := [column for column in names if column not in columns]:
        raise DataError(
            f"The file lacks {counted(len(missing), 'column')} that the model needs: "
            f"{examples(missing, 8)}."
        )
    notes = [*table.notes]
    wanted = [feature for feature in wanted if feature.is_read]
    cells = [columns[feature.name].cells for feature in wanted]
    found = read_features(wanted, cells, options.spelling, table.options.separator == ";")
    typed = pd.DataFrame({raw.name: _as_series(raw.cells) for raw in table.columns})
    frame = typed.copy(deep=False)
    for feature, read in zip(wanted, found, strict=True):
        values: Any = read.values
        if feature.is_nominal:
            values = pd.Categorical.from_codes(values, pd.Index(read.labels, dtype="str"))
        elif len(read.unread) > 2 and pd.isna(read.values).all():
            shown, kind = examples([*read.unread]), feature.kind
            raise DataError(f"Column {quote(feature.name)} should hold {kind}s, but has {shown}.")
        frame[columns[feature.name].name] = values
        notes += about(feature.name, read.remarks)
    taken = {columns[name].name: name for name in names}
    frame.columns = pd.Index(
        [taken.get(c, f"{c} (unused)" if c in names else c) for c in map(str, typed)]
    )
    headings = pd.Index([raw.heading for raw in table.columns])
    typed.columns = headings if table.options.header else frame.columns
    Origin.mark(frame, as_typed=(frame.copy(deep=False), typed))
    return Reading(
        frame, tuple(notes), table.format, table.options, table.sheets, foreign=table.foreign
    )


def match_spellings(given: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """For each given text, the known one that is the same or the only one that reads alike."""
    read, labels = label_reader(known), set(known)
    return {text: match for text in given if (match := read(text)) is not None and match in labels}


def _as_series(cells: Cells) -> pd.Series:
    """Floats as objects, so that 44 beside a blank is not written as 44.0."""
    if not isinstance(cells, np.ndarray):
        return pd.Series(cells.to_pandas())
    return pd.Series(cells, dtype=object if cells.dtype.kind == "f" else cells.dtype)


def _by_name(table: RawTable, names: Sequence[str]) -> dict[str, RawColumn]:
    """The column for each name that the file has, an exact match first."""
    matched = match_spellings([raw.name for raw in table.columns], names)
    found: dict[str, RawColumn] = {}
    for raw in sorted(table.columns, key=lambda raw: matched.get(raw.name) != raw.name):
        if raw.name in matched:
            found.setdefault(matched[raw.name], raw)
    if not table.options.header and len(found) < len(names):
        return {}
    table.notes += [
        f"Took the column {quote(raw.name)} as {quote(name)}."
        for name, raw in found.items()
        if raw.name != name
    ]
    return found


def _by_place(
    table: RawTable, wanted: list[Feature], has_spare: bool, is_sure: bool
) -> dict[str, RawColumn]:
    """The columns of a file without a header. With `has_spare`, it may end in one more."""
    names = [feature.name for feature in wanted]
    if not (found := _by_name(table, names)):
        fits = len(wanted) <= len(table.columns) <= len(wanted) + has_spare
        found = dict(zip(names, table.columns, strict=False)) if fits else {}
    fit = [_could_hold(f, found[f.name].cells[:1].tolist()[0]) for f in wanted if found]
    if table.options.header or not found or not (is_sure or 2 * sum(fit) > len(fit)):
        return {}
    table.notes.append(f"With no header, the columns were taken as {examples(names, 8)}.")
    return found


def _could_hold(feature: Feature, cell: object) -> bool:
    if has_no_value(cell, feature.spelling.missing) or not feature.is_read:
        return True
    if feature.is_nominal:
        return feature.read_label(cell) in feature.labels
    return is_value(str(cell))
