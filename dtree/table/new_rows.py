"""Rows to predict or to test on, read so that they match the table that a model learnt from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pandas as pd

from dtree.errors import DataError
from dtree.table.read import ColumnType, Reading, ReadOptions, read_source
from dtree.table.read.numbers import PORTABLE_MARKERS
from dtree.table.schema import Feature, Schema, label
from dtree.wording import counted, examples, quote


def read_new_rows(
    schema: Schema,
    data: bytes,
    name: str = "",
    options: ReadOptions | None = None,
    *,
    with_target: bool = False,
) -> Reading:
    """Each feature gets the schema's name, kind and spellings. Other columns stay as typed."""
    options = options or ReadOptions()
    # Whether NA is a category was settled in training, so the reader must not guess again.
    options = replace(options, missing=options.missing or ())
    target = Feature(schema.target, "category" if schema.classes else "number", schema.classes)
    wanted = [*schema.features, *[target] * with_target]
    header, columns, found, notes = _locate(wanted, not with_target, data, name, options)
    types: dict[str, ColumnType] = dict.fromkeys(columns, "category")
    types |= {column: feature.kind for column, feature in found.items()}
    reading = read_source(data, name, replace(options, header=header, types=types))
    frame = reading.frame
    for column, feature in found.items():
        if feature.is_nominal:
            frame[column] = _respell(frame[column], feature, notes)
    names = {column: feature.name for column, feature in found.items()}
    taken = set(names.values())
    names |= {c: f"{c} (unused)" for c in frame.columns if c in taken and c not in found}
    return replace(reading, frame=frame.rename(columns=names), notes=(*reading.notes, *notes))


def match_spellings(given: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """For each given text, the known one that is the same or the only one that reads alike."""
    exact, keys = set(known), [_key(text) for text in known]
    uses = Counter(keys)
    alike = {key: text for key, text in zip(keys, known, strict=True) if uses[key] == 1}
    matched = {text: text if text in exact else alike.get(_key(text)) for text in given}
    return {text: match for text, match in matched.items() if match is not None}


def _key(text: str) -> str:
    """Ignores case, spacing and how a number is written. But "1 23" is not "12 3"."""
    words = " ".join(normalize("NFKC", text).lower().split())
    if re.fullmatch(r"[-+]?\d{1,15}([.,]\d{1,2}|\.\d+)?", words):
        return label(float(words.replace(",", ".")))
    return re.sub(r"(?<!\d) | (?!\d)", "", words)


def _locate(
    wanted: list[Feature], spare: bool, data: bytes, name: str, options: ReadOptions
) -> tuple[bool, list[str], dict[str, Feature], list[str]]:
    """Whether there is a header, the file's columns, the feature in each, and notes on that.

    With `spare`, a file without a header may end in one more column, such as the target.
    """
    by_name = {feature.name: feature for feature in wanted}
    columns = _header(data, name, options, by_name)
    matched = _match_columns(columns, [*by_name])
    if len(matched) < len(wanted):
        bare = read_source(data, name, replace(options, header=False, types=None)).frame
        # A column that is blank throughout is kept only if it is asked for as the file spells it.
        if spelt := match_spellings(map(str, bare.iloc[0]), [*by_name]):
            if len(bare) == 1 and len(spelt) == len(wanted):
                raise DataError("The file has a header but no rows.")
            columns = _header(data, name, options, spelt)
            matched = _match_columns(columns, [*by_name])
    if len(matched) == len(wanted):
        notes = [f"Took the column {quote(a)} as {quote(b)}." for a, b in matched.items() if a != b]
        return True, columns, {a: by_name[b] for a, b in matched.items()}, notes
    columns = [*bare]
    if not matched and not options.header:
        found = {column: by_name[column] for column in columns if column in by_name}
        if len(found) < len(wanted) <= len(columns) <= len(wanted) + spare:
            found = dict(zip(columns, wanted, strict=False))
        fits = [_could_hold(found[c], cell) for c, cell in bare.iloc[0].items() if c in found]
        if len(found) == len(wanted) and (options.header is False or 2 * sum(fits) > len(fits)):
            order = examples([feature.name for feature in found.values()], 8)
            return False, columns, found, [f"With no header, the columns were taken as {order}."]
    missing = [column for column in by_name if column not in matched.values()]
    raise DataError(
        f"The file lacks {counted(len(missing), 'column')} that the model needs: "
        f"{examples(missing, 8)}."
    )


def _header(data: bytes, name: str, options: ReadOptions, keep: Iterable[str]) -> list[str]:
    """The columns' names, supposing that the first row holds them."""
    if options.header is False:
        return []
    types: dict[str, ColumnType] = dict.fromkeys(keep, "category")
    try:
        return [*read_source(data, name, replace(options, header=True, types=types)).frame]
    except DataError:
        return []  # it may be a single row with no header


def _match_columns(columns: list[str], names: list[str]) -> dict[str, str]:
    """One column for each name, an exact match first."""
    matched = match_spellings(columns, names)
    chosen: dict[str, str] = {}
    for column in sorted(matched, key=lambda column: matched[column] != column):
        chosen.setdefault(matched[column], column)
    return {column: name for name, column in chosen.items()}


def _could_hold(feature: Feature, cell: object) -> bool:
    if pd.isna(cell):
        return True
    if feature.is_nominal:
        return bool(match_spellings([label(cell)], feature.labels))
    return label(cell).lstrip("-+.$€£¥ ")[:1].isdecimal()


def _respell(column: pd.Series, feature: Feature, notes: list[str]) -> pd.Categorical:
    texts, codes = [*column.cat.categories], column.cat.codes.to_numpy()
    rows = dict(zip(texts, np.bincount(codes[codes >= 0], minlength=len(texts)), strict=True))
    matched = match_spellings(texts, feature.labels)
    unknown = [text for text in texts if text not in matched and rows[text]]
    blank = [text for text in unknown if text.lower() in PORTABLE_MARKERS]
    unseen = [text for text in unknown if text.lower() not in PORTABLE_MARKERS]
    respelt = [text for text, match in matched.items() if text != match and rows[text]]
    for some, what in (
        (respelt, "matched to the training spelling"),
        (blank, "read as missing"),
        (unseen, "with a value that training never saw"),
    ):
        if some:
            cells = counted(int(sum(rows[text] for text in some)), "cell")
            notes.append(f"Column {quote(feature.name)}: {cells} {what}: {examples(some)}.")
    position = {text: code for code, text in enumerate([*feature.labels, *unseen])}
    new_codes = np.array([*(position.get(matched.get(text, text), -1) for text in texts), -1])
    return pd.Categorical.from_codes(new_codes[codes], categories=pd.Index([*position]))
