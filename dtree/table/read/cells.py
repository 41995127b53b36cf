"""The form every format is brought to before its columns get their types."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Literal
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree.table.read.options import ColumnType, ReadOptions
from dtree.table.read.size import check_shape

HEAD_ROWS = 200  # the layout is worked out from this many rows
BATCH_ROWS = 5_000

Mask = NDArray[np.bool_]


@dataclass
class RawColumn:
    name: str
    cells: pa.Array  # trimmed text with "" for a blank, or values that the file itself typed
    declared: ColumnType | None = None
    categories: tuple[str, ...] = ()  # in declared order


@dataclass
class RawTable:
    columns: list[RawColumn]
    format: str
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    target_position: int | None = None
    notes: list[str] = field(default_factory=list)


def trim(cells: pa.Array) -> pa.Array:
    # As signed bytes, whitespace and all that is not ASCII sort at or below the space.
    letters = np.frombuffer(cells.buffers()[2] or b"", np.int8)
    return pc.utf8_trim_whitespace(cells) if letters.min(initial=127) <= ord(" ") else cells


def offsets_of(cells: pa.Array) -> NDArray[np.int32]:
    """Where each text starts in Arrow's buffer of letters, and where the last one ends."""
    if not len(cells):
        return np.zeros(1, np.int32)
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def joined(cells: pa.Array) -> bytes:
    """All the texts end to end. One search of these is many times faster than one of each."""
    offsets = offsets_of(cells)
    return bytes(memoryview(cells.buffers()[2] or b"")[offsets[0] : offsets[-1]])


def same_looking(texts: pa.Array) -> pa.Array:
    """Drop differences nobody can see: kinds of space, and how an accent is stored."""
    if joined(texts).isascii():
        return texts
    texts = pc.replace_substring_regex(texts, r"[\x{200B}\x{FEFF}]", "")
    return _normalized(pc.replace_substring_regex(texts, r"\p{Zs}", " "), "NFC")


def plain_forms(texts: pa.Array) -> pa.Array:
    """Full-width digits and letters, as Chinese and Japanese keyboards type them, made plain."""
    if joined(texts).isascii():
        return texts
    wide = matches(texts, r".*[\x{FF01}-\x{FF5E}].*")
    return pc.if_else(wide, _normalized(texts, "NFKC"), texts) if wide.any() else texts


def _normalized(texts: pa.Array, form: Literal["NFC", "NFKC"]) -> pa.Array:
    return pa.array([normalize(form, text) for text in texts.to_pylist()], pa.string())


def is_filled(cells: pa.Array) -> Mask:
    offsets = offsets_of(cells)
    return offsets[1:] > offsets[:-1]


def as_mask(flags: pa.Array) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def among(cells: pa.Array, words: Iterable[str]) -> Mask:
    return as_mask(pc.is_in(cells, pa.array(list(words), pa.string())))


def spread(cells: pa.Array, size: int = 200) -> pa.Array:
    """A sample from the whole length of a column, since files are often sorted."""
    if len(cells) <= size:
        return cells
    return cells.take(_evenly(size, len(cells)))


@lru_cache(maxsize=8)
def _evenly(size: int, length: int) -> pa.Array:
    return pa.array(np.arange(size) * (length - 1) // (size - 1))


def to_columns(rows: Iterable[Sequence[str]]) -> list[pa.Array]:
    """Turn rows into trimmed columns, padding short rows. Batches keep few Python strings alive."""
    remaining = iter(rows)
    chunks: list[list[pa.Array]] = []
    n_rows = 0
    while batch := list(islice(remaining, BATCH_ROWS)):
        width = max(len(chunks), *map(len, batch))
        check_shape(n_rows + len(batch), width, spare_rows=HEAD_ROWS)
        chunks += [[pa.repeat("", n_rows)] for _ in range(width - len(chunks))]
        for column, cells in zip_longest(chunks, zip_longest(*batch, fillvalue="")):
            column.append(pa.array(cells or [""] * len(batch), pa.string()))
        n_rows += len(batch)
    return [trim(pa.concat_arrays(column)) for column in chunks]
