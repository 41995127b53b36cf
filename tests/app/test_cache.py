import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from dtree.learners import CARTClassifier
from ui.cache import MEGABYTE, SPARE_POOL, Cache
from ui.experiment import Experiment
from ui.plan import Plan
from ui.settings import Settings
from ui.sources import Source


def megabyte():
    return np.zeros(MEGABYTE, dtype=np.uint8)


def test_the_least_recently_used_value_goes_first():
    cache = Cache(int(2.5 * MEGABYTE))
    for key in "abac":
        cache.get(key, megabyte)
    assert [key in cache for key in "abc"] == [True, False, True]
    assert 2 * MEGABYTE < cache.n_bytes <= cache.max_bytes


def test_a_shared_array_counts_once_and_a_giant_displaces_nothing():
    cache, array = Cache(int(1.5 * MEGABYTE)), megabyte()
    cache.get("whole", lambda: array)
    cache.get("view", lambda: {"part": array[:10]})
    assert len(cache.get("giant", lambda: [megabyte(), megabyte()])) == 2
    assert [key in cache for key in ("whole", "view", "giant")] == [True, True, False]


def test_many_askers_compute_once_and_a_failure_is_not_kept():
    cache, calls = Cache(2 * MEGABYTE), []
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)

    def compute():
        calls.append(np.sort(np.random.default_rng(0).random(500_000)))
        return megabyte()

    with ThreadPoolExecutor(8) as pool:
        values = list(pool.map(lambda _: cache.get("key", compute), range(30)))
    assert len(calls) == 1
    assert all(value is values[0] for value in values)


def test_a_tree_is_grown_once_and_again_only_to_go_past_depth_twenty(monkeypatch):
    frame = pd.DataFrame({"x": range(60), "y": ["a", "b"] * 30})  # a leaf per row, in a chain
    source = Source("chain", "Chain", frame, "y", Cache(MEGABYTE))
    grow, depths = CARTClassifier.grow, []

    def spy(model, data, depth, progress):
        depths.append(depth)
        return grow(model, data, depth, progress)

    monkeypatch.setattr(CARTClassifier, "grow", spy)
    for depth in (3, 20, 1, None, 25):
        experiment = Experiment.run(Plan.of(Settings(max_depth=depth, test_share=0), source))
        assert experiment.tree.max_depth == (depth or 59)
    assert depths == [20, None]


def test_spare_room_shrinks_in_a_crowd_and_comes_back():
    gc.collect()
    own = Cache(2 * MEGABYTE, spare=1_000 * SPARE_POOL)
    for key in range(8):
        own.get(key, megabyte)
    assert 0 in own
    crowd = Cache(MEGABYTE, spare=100_000 * SPARE_POOL)
    assert 0 not in own and 7 in own
    own.get("search", megabyte, optional=True)
    assert "search" not in own
    del crowd
    assert own.limit > 8 * MEGABYTE
