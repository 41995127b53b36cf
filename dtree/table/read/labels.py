"""Text columns as categories, with spellings of one label merged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree.table.read.cells import Mask, as_mask, joined, offsets_of, plain_forms, same_looking
from dtree.wording import counted, quote

_MANY_LABELS = 1_000


@dataclass(frozen=True)
class Distinct:
    """A column as its distinct texts, so that each is examined once however often it occurs."""

    texts: pa.Array
    codes: NDArray[np.intp]  # for each row, its position in texts
    counts: NDArray[np.intp]  # for each text, its number of rows

    @classmethod
    def of(cls, cells: pa.Array) -> "Distinct":
        encoded = cells.dictionary_encode()
        texts, codes = encoded.dictionary, encoded.indices.to_numpy().astype(np.intp)
        if not (alike := same_looking(texts)).equals(texts):
            encoded = alike.dictionary_encode()
            texts, codes = encoded.dictionary, encoded.indices.to_numpy().astype(np.intp)[codes]
        return cls(texts, codes, np.bincount(codes))

    def rows(self, chosen: Mask) -> int:
        return int(self.counts[chosen].sum())

    def some(self, chosen: Mask) -> list[str]:
        """Enough of the chosen texts for a note."""
        return list(self.texts.filter(chosen)[:4].to_pylist())


def merge_spellings(column: Distinct, missing: Mask) -> tuple[Distinct, str | None]:
    """Give labels that differ only in case or spacing their commonest spelling."""
    letters = joined(column.texts)
    has_spaces = b" " in letters or not letters.isascii()  # or may have, once made plain
    if not has_spaces and (letters == letters.lower() or letters == letters.upper()):
        return column, None
    keys = pc.utf8_lower(plain_forms(column.texts))
    # "1 23" is not "12 3", so a space between digits is marked before spaces are removed.
    if has_spaces and pc.match_substring_regex(keys, r"\d +\d").true_count:
        keys = pc.replace_substring_regex(keys, r"(\d) +(\d)", "\\1\x1f\\2")
    groups = (pc.replace_substring(keys, " ", "") if has_spaces else keys).dictionary_encode()
    if len(groups.dictionary) == len(keys):
        return column, None
    group = groups.indices.to_numpy()
    commonest_first = np.argsort(-column.counts, kind="stable")
    _, first = np.unique(group[commonest_first], return_index=True)
    leaders = commonest_first[first]
    changed = leaders[group] != np.arange(len(group))
    changed &= ~missing
    if not changed.any():
        return column, None
    example = int(np.argmax(changed))
    old, new = column.texts.take([example, int(leaders[group[example]])]).to_pylist()
    note = (
        f"merged labels that differ only in case or spacing in "
        f"{counted(column.rows(changed), 'cell')}, such as {quote(old)} into {quote(new)}."
    )
    codes = group[column.codes].astype(np.intp)
    return Distinct(column.texts.take(leaders), codes, np.bincount(codes)), note


def to_categorical(column: Distinct, missing: Mask, declared: Sequence[str] = ()) -> pd.Categorical:
    """Declared categories come first, used or not; the others follow, sorted."""
    known = pc.unique(same_looking(pa.array(declared, pa.string())))
    place = pc.index_in(column.texts, known)
    others = np.flatnonzero(as_mask(place.is_null()) & ~missing)
    others = others[sorted_order(column.texts.take(others))]
    code_of_text = np.where(missing, -1, place.fill_null(-1).to_numpy())
    code_of_text[others] = len(known) + np.arange(len(others))
    categories = pd.Index(pa.concat_arrays([known, column.texts.take(others)]).to_pandas())
    return pd.Categorical.from_codes(code_of_text[column.codes], categories=categories)


def sorted_order(texts: pa.Array) -> NDArray[np.intp]:
    """Numbers sort much faster than texts, so eight bytes of each text stand in for it."""
    if len(texts) < _MANY_LABELS:
        return np.asarray(pc.sort_indices(texts), np.intp)
    ends = pc.min_max(texts).as_py()
    pairs = enumerate(zip(ends["min"].encode(), ends["max"].encode(), strict=False))
    shared = next((at for at, (a, b) in pairs if a != b), len(ends["min"].encode()))  # by all
    letters, offsets = joined(texts) + bytes(8), offsets_of(texts)
    words = np.ndarray(len(letters) - 7, ">u8", letters, strides=1)  # one starts at every byte
    beyond = 8 * (8 + shared - np.diff(offsets)).clip(min=0).astype(np.uint64)
    keys = words[offsets[:-1] - offsets[0] + shared] >> beyond << beyond
    order: NDArray[np.intp] = keys.argsort()
    same = np.diff(keys[order]) == 0
    tied = np.append(same, False) | np.append(False, same)
    order[tied] = order[tied][pc.sort_indices(texts.take(order[tied])).to_numpy()]
    return order
