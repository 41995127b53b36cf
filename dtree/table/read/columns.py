"""Decide whether each column holds numbers, dates or categories, and convert it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree.errors import DataError
from dtree.table.read import dates, numbers
from dtree.table.read.cells import (
    Mask,
    RawColumn,
    RawTable,
    among,
    is_filled,
    matches,
    plain_forms,
    spread,
)
from dtree.table.read.labels import Distinct, merge_spellings, to_categorical
from dtree.table.read.options import ColumnType, ReadOptions
from dtree.wording import counted, examples, quote

Values = NDArray[Any]
FEW_VALUES = 10  # up to this many distinct numbers may well be codes, as in 2, 3, 4, 5more


class ColumnTyper:
    """Types the columns of one table, which share a decimal mark, a date order and markers."""

    def __init__(self, table: RawTable) -> None:
        self.table = table
        self.options = table.options
        self.notes: list[str] = []
        self.missing = frozenset({"", "?", *(self.options.missing or ())})
        self.markers_in_use: set[str] = set()
        size = max(10, min(200, 10_000 // len(table.columns)))
        texts = [spread(raw.cells, size) for raw in table.columns if raw.cells.type == pa.string()]
        sample = pa.concat_arrays([pa.array([], pa.string()), *texts])
        # Only delimited text is written in a locale; other formats store numbers with a point.
        evident = numbers.evident_decimal(sample) if self.options.separator else "."
        self.decimal = self.options.decimal or evident
        self.day_first = dates.evident_day_first(sample)

    def frame(self) -> pd.DataFrame:
        forced = self.options.column_types
        columns = self.table.columns
        # Numbers go first: they show whether this file writes NA for missing.
        values = [self._ordered(raw, forced.get(raw.name, raw.declared)) for raw in columns]
        typed = {
            raw.name: self._category(raw, value, raw.name in forced)
            if isinstance(value, Distinct)
            else value
            for raw, value in zip(columns, values, strict=True)
        }
        return pd.DataFrame(typed, copy=False)

    def options_used(self) -> ReadOptions:
        options = self.options
        return replace(
            options,
            decimal=self.decimal or ".",
            day_first=self.day_first if options.day_first is None else options.day_first,
            missing=tuple(sorted(self._word_markers())),
        )

    def _note(self, raw: RawColumn, text: str) -> None:
        self.notes.append(f"Column {quote(raw.name)}: {text}")

    def _ordered(self, raw: RawColumn, kind: ColumnType | None) -> Values | Distinct:
        """The column as numbers or dates, or else its distinct texts."""
        cells = raw.cells
        if not pa.types.is_string(cells.type):
            stored = "date" if pa.types.is_timestamp(cells.type) else "number"
            if kind in (None, stored) and not self.options.missing:
                return self._finite(raw, cells.to_numpy(zero_copy_only=False))
            cells = cells.cast(pa.string()).fill_null("")
        if kind in (None, "date") and (moments := dates.parse_iso(cells)) is not None:
            return moments
        if kind in (None, "number") and (plain := self._plain(raw, cells)) is not None:
            return plain
        column = Distinct.of(cells)
        blank = among(column.texts, self.missing)
        if kind == "category":
            return column
        if blank.all():
            self._note_missing(raw, column, blank)
            return np.full(len(cells), np.nan, "datetime64[us]" if kind == "date" else "float64")
        marker = among(pc.utf8_lower(column.texts), numbers.MARKERS) & ~blank
        # Sampling rows rather than distinct texts keeps a few odd words from outvoting 0 and 1.
        rows = spread(pa.array(column.codes[~(blank | marker)[column.codes]]))
        sample = plain_forms(column.texts.take(rows))
        for wanted, pattern, parse in (
            ("number", numbers.ANY_NUMBER, self._numbers),
            ("date", dates.ANY_DATE, self._dates),
        ):
            if kind == wanted or (
                kind is None and 2 * matches(sample, pattern).sum() > len(sample)
            ):
                values, remarks = parse(plain_forms(pc.if_else(blank, "", column.texts)))
                if self._accept(raw, column, ~pd.isna(values), blank | marker, wanted, bool(kind)):
                    self.markers_in_use.update(column.texts.filter(marker).to_pylist())
                    self._note_missing(raw, column, blank | marker)
                    for remark in remarks:
                        self._note(raw, remark)
                    return _whole_if_exact(self._finite(raw, values[column.codes]), column.texts)
        return column

    def _plain(self, raw: RawColumn, cells: pa.Array) -> Values | None:
        """Most number columns need nothing but a cast."""
        sample = spread(cells, 30).to_pylist()
        values = numbers.parse_plain(cells, sample, self.missing | {"NA"}, self.decimal or ".")
        if values is None:
            return None
        if self.decimal == "," and (commas := [cell for cell in sample if "," in cell]):
            self._note(raw, f"read the comma in values such as {quote(commas[0])} as decimal.")
        if values.null_count:
            absent = Distinct.of(cells.filter(values.is_null()))
            self.markers_in_use.update(set(absent.texts.to_pylist()) - self.missing)
            self._note_missing(raw, absent, np.ones(len(absent.texts), bool))
        if padded := [cell for cell in sample if cell[:1] == "0" and cell[1:].isdecimal()]:
            self._note(raw, f"read as numbers, so {quote(padded[0])} loses its leading zeros.")
        return np.array(values.to_numpy(zero_copy_only=False))

    def _numbers(self, texts: pa.Array) -> tuple[Values, list[str]]:
        sure = self.options.decimal or numbers.evident_decimal(texts)
        # Spreadsheets separate by semicolons where the comma is the decimal mark.
        european = self.options.separator == ";" and not matches(texts, r".*\d\.\d.*").any()
        decimal = sure or self.decimal or ("," if european else ".")
        values = numbers.parse_numbers(texts, decimal)
        plain = matches(texts, numbers.PLAIN_NUMBER if decimal == "." else r"[-+]?\d+")
        dressed = np.isfinite(values) & ~plain
        if not dressed.any():
            return values, []
        first = int(np.argmax(dressed))
        example = texts[first].as_py()
        remark = f"read values such as {quote(example)} as numbers ({values[first]:.15g})."
        if not sure and ("," in example or "." in example):
            remark += " If that is wrong, set the decimal mark."
        if len(units := numbers.units_in(texts.filter(dressed))) > 1:
            remark += f" It mixes {examples(units)}; nothing was converted."
        return values, [remark]

    def _dates(self, texts: pa.Array) -> tuple[Values, list[str]]:
        found = dates.parse_dates(texts, self.options.day_first, self.day_first)
        remarks = ["times with a time zone were converted to UTC."] if found.zoned else []
        if found.guessed_from:
            self.day_first = found.day_first
            remarks.append(
                f"the order of day and month in {quote(found.guessed_from)} is ambiguous; read "
                f"{'day' if found.day_first else 'month'} first. If that is wrong, set the order."
            )
        return found.values, remarks

    def _accept(
        self, raw: RawColumn, column: Distinct, read: Mask, absent: Mask, kind: str, forced: bool
    ) -> bool:
        """Whether the cells that could not be read are slips, rather than labels."""
        stray = ~read & ~absent
        if not stray.any():
            return bool(forced or read.any())
        n_stray, n_read, shown = column.rows(stray), column.rows(read), examples(column.some(stray))
        if forced and not n_read:
            raise DataError(f"Column {quote(raw.name)} cannot be read as {kind}s: it has {shown}.")
        if read.sum() > FEW_VALUES:
            slips = n_stray <= max(2, n_read / 20) or (stray.sum() <= 3 and n_stray < n_read)
        else:
            is_range = matches(column.texts.filter(stray), r".*\d.*|(?i:more)").any()
            are_codes = matches(column.texts.filter(read), r"-?\d\d?").all()
            slips = n_stray <= max(1, n_read / 50) and n_read >= 4 and not (is_range and are_codes)
        if forced or slips:
            self._note(raw, f"read {counted(n_stray, 'cell')} with no {kind} as missing: {shown}.")
        elif n_read > n_stray:
            cause = f"{counted(n_stray, 'cell')} with no {kind}"
            self._note(raw, f"read as categories because of {cause}: {shown}.")
        return bool(forced or slips)

    def _finite(self, raw: RawColumn, values: Values) -> Values:
        if values.dtype.kind != "f":
            return np.array(values)
        infinite = np.isinf(values)
        if infinite.any():
            self._note(raw, f"read {counted(int(infinite.sum()), 'infinite value')} as missing.")
        return np.where(infinite, np.nan, values)

    def _note_missing(self, raw: RawColumn, column: Distinct, missing: Mask) -> None:
        marked = missing & is_filled(column.texts)
        if marked.any():
            shown = examples(column.some(marked))
            self._note(raw, f"read {shown} as missing in {counted(column.rows(marked), 'cell')}.")

    def _word_markers(self) -> set[str]:
        if self.options.missing is not None:
            return set(self.options.missing)
        return {word for word in self.markers_in_use if word.lower() in numbers.PORTABLE_MARKERS}

    def _category(self, raw: RawColumn, column: Distinct, as_typed: bool) -> pd.Categorical:
        markers = self.missing | (self._word_markers() - set(raw.categories))
        self._note_missing(raw, column, missing := among(column.texts, markers))
        if raw.categories:
            extra = ~missing & ~among(column.texts, raw.categories)
            if extra.any():
                self._note(
                    raw,
                    f"kept {counted(column.rows(extra), 'cell')} with a value that the file does "
                    f"not declare: {examples(column.some(extra))}.",
                )
        elif not as_typed:
            if missing.any():
                column = replace(column, texts=pc.if_else(missing, "", column.texts))
            column, note = merge_spellings(column, missing)
            missing = ~is_filled(column.texts)
            if note:
                self._note(raw, note)
        declared = [label for label in raw.categories if label not in markers]
        return to_categorical(column, missing, declared)


def _whole_if_exact(values: Values, texts: pa.Array) -> Values:
    """1,200 and $5 give the same whole numbers as 1200 and 5."""
    if values.dtype.kind != "f" or not ((values % 1 == 0) & (np.abs(values) < 2**53)).all():
        return values
    return values if matches(texts, r".*\d[.,]0").any() else values.astype(np.int64)
