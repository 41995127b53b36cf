"""A thread-safe cache that is bounded in bytes and hands out the stored object itself.

Streamlit's own caches count entries, hash only a sample of a large table, and copy on each hit.
"""

import sys
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from threading import Lock, RLock
from typing import Any, TypeVar, cast
from weakref import WeakSet, WeakValueDictionary

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from dtree.table.schema import Schema

T = TypeVar("T")
MEGABYTE = 1024**2
SPARE_POOL = 25 * MEGABYTE  # about what a crowd of caches gets beyond their own bounds, in all
_ENTRY_BYTES = 4_000  # the key and the small objects that hold the arrays
_FIGURE_BYTES = 150_000  # Plotly's object tree; its data is held twice, as objects and a dict


class Cache:
    """Drops the least recently used values first. Values are shared, so never change one.

    It may hold `spare` bytes beyond `max_bytes` while few other caches want spare room too.
    """

    def __init__(self, max_bytes: int, spare: int = 0) -> None:
        self.max_bytes, self.spare = max_bytes, spare
        self.n_bytes = 0
        self._entries: OrderedDict[Hashable, tuple[Any, dict[int, int]]] = OrderedDict()
        self._holders: Counter[int] = Counter()  # an array in several values counts once
        self._lock = Lock()
        self._turns: WeakValueDictionary[Hashable, RLock] = WeakValueDictionary()
        if spare:
            with _SHARING_LOCK:
                _SHARING.add(self)
            for cache in _sharing():
                cache._trim(cache.limit)

    @property
    def limit(self) -> float:
        wanted = sum(cache.spare for cache in _sharing() if cache is not self) if self.spare else 0
        return self.max_bytes + self.spare * SPARE_POOL / max(wanted, SPARE_POOL)

    def get(self, key: Hashable, compute: Callable[[], T], optional: bool = False) -> T:
        """When a whole class asks for the same value at once, one computes and the rest wait.

        An `optional` value is not kept in a crowd, where it would push out the table and tree.
        """
        with self._lock:
            turn = self._turns.setdefault(key, RLock())
        with turn:
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return cast(T, self._entries[key][0])
            value = compute()
            if not optional or self.limit >= self.max_bytes + self.spare / 2:
                self._store(key, value)
            return value

    def make_room(self, value: T) -> T:
        """Raise the bound, if need be, to hold this value, a cut copy and what they give."""
        self.max_bytes = max(self.max_bytes, 3 * sum(_footprint(value).values()))
        return value

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def _store(self, key: Hashable, value: Any) -> None:
        parts, limit = _footprint(value), self.limit
        if _ENTRY_BYTES + sum(parts.values()) > limit:
            return
        with self._lock:
            self._entries[key] = value, parts
            self._count(parts, +1)
        self._trim(limit)

    def _trim(self, limit: float) -> None:
        with self._lock:
            while self.n_bytes > limit:
                _, (_, dropped) = self._entries.popitem(last=False)
                self._count(dropped, -1)

    def _count(self, parts: dict[int, int], change: int) -> None:
        self.n_bytes += change * _ENTRY_BYTES
        for part, size in parts.items():
            was_held = part in self._holders
            self._holders[part] += change
            if not self._holders[part]:
                del self._holders[part]
            self.n_bytes += size * ((part in self._holders) - was_held)


_SHARING: WeakSet[Cache] = WeakSet()
_SHARING_LOCK = Lock()


def _sharing() -> list[Cache]:
    with _SHARING_LOCK:
        return list(_SHARING)


def _footprint(value: Any) -> dict[int, int]:
    """The bytes of each large thing that a value keeps alive, by its id."""
    sizes: dict[int, int] = {}
    seen: set[int] = set()
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            owner = item.base if isinstance(item.base, np.ndarray) else item
            sizes[id(owner)] = owner.nbytes
        elif isinstance(item, pd.DataFrame | pd.Series):
            sizes[id(item)] = int(np.sum(item.memory_usage(deep=True)))
        elif isinstance(item, str | bytes):
            sizes[id(item)] = sys.getsizeof(item)
        elif isinstance(item, Figure):
            sizes[id(item)] = _FIGURE_BYTES + 2 * sum(_footprint(item._data).values())
        elif isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, list | tuple):
            waiting += item
        elif is_dataclass(item) and not isinstance(item, Schema):
            waiting += vars(item).values()
    return sizes


SHARED = Cache(200 * MEGABYTE)  # for bundled tables only
