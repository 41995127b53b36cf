"""Where a table comes from: the bundled catalogue, or a visitor's upload."""

import hashlib
from dataclasses import dataclass
from functools import cache

import pandas as pd

from dtree.table import roles
from dtree.table.datasets import DATASETS, load_frame
from dtree.table.read import read_source
from dtree.table.schema import Task
from ui.cache import MEGABYTE, SHARED, Cache

UPLOAD_PREFIX = "upload-"


@dataclass(frozen=True, eq=False)
class Source:
    """A table, and the cache for all that is computed from it."""

    key: str  # a bundled table's name, or a digest of an upload's content
    title: str
    frame: pd.DataFrame
    target: str  # unless the settings name another
    cache: Cache
    description: str = ""
    notes: tuple[str, ...] = ()
    plane: tuple[str, str] | None = None

    def task(self, target: str) -> Task:
        if self.key in DATASETS and target == self.target:
            return DATASETS[self.key].task
        return self.cache.get(
            (self.key, "task", target), lambda: roles.guess_task(self.frame[target])
        )

    def unhelpful(self, target: str) -> dict[str, str]:
        """The columns that are left out unless asked for, each with the reason."""
        key = self.key, "unhelpful", target
        return self.cache.get(key, lambda: roles.unhelpful_columns(self.frame, target))


@cache
def bundled(name: str) -> Source:
    entry = DATASETS[name]
    frame = load_frame(name)
    return Source(
        name, entry.title, frame, entry.target, SHARED, entry.description, (), entry.plane
    )


def uploaded(data: bytes, name: str) -> Source:
    """Read a file, or raise DataError if no choice of target could give a tree."""
    reading = read_source(data, name)
    frame, notes = reading.frame, reading.notes
    target = reading.declared_target or roles.guess_target(frame)
    varies, last = frame.nunique() > 1, str(frame.columns[-1])
    if varies.sum() < 2:
        roles.choose_columns(frame, last, list(frame.columns), roles.guess_task(frame[last]))
    if not varies[last] and target != last:
        notes += (f'"{last}" has only one class or none, so "{target}" is the target instead.',)
    key = UPLOAD_PREFIX + hashlib.sha256(data).hexdigest()[:20]
    # Room for the encoded table, its two parts, and the trees and charts made from them.
    own_cache = Cache(12 * MEGABYTE + 4 * 8 * frame.size)
    description = f"{len(frame):,} rows and {frame.shape[1]:,} columns. Only you can see this file."
    return Source(key, name, frame, target, own_cache, description, notes)
