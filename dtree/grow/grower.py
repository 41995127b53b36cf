"""Growing a tree a level at a time."""

from collections.abc import Callable

import numpy as np

from dtree.arrays import Ints, run_ids, run_ranges, run_starts
from dtree.grow.level import ROOT_KEY, Level, child_keys
from dtree.grow.limits import Limits
from dtree.grow.search import Search
from dtree.table.examples import Examples
from dtree.tree.edit import Shoots
from dtree.tree.reasons import Reason
from dtree.tree.route import Entries, divide_entries
from dtree.tree.splits import Splits
from dtree.tree.tree import Stats, Tree

# Called after each level with its depth and the share of the weight that has reached a leaf.
Progress = Callable[[int, float], None]


def grow(data: Examples, search: Search, limits: Limits, progress: Progress | None = None) -> Tree:
    """Apply `limits.apply` to the result for max_leaf_nodes, which needs the whole tree."""
    criterion = search.rules.criterion
    entries = Entries.of(data)
    stats = criterion.summarise(data, entries, 1)
    reason = limits.before_search(stats, 0)
    shoots = Shoots(Splits.leaves(1), stats, reason)
    if not reason[0]:
        level = Level(data, entries, stats, search.sort(data, entries), ROOT_KEY)
        depths = np.zeros(1, dtype=np.int64)
        shoots = grow_level(level, depths, search, limits, stats.weight[0], progress)
    return Tree(data.schema, *shoots, criterion.name)


def grow_level(
    level: Level,
    depths: Ints,
    search: Search,
    limits: Limits,
    total_weight: float,
    progress: Progress | None = None,
) -> Shoots:
    """All that grows from some nodes, which may lie at different depths of one tree."""
    data, criterion = level.data, search.rules.criterion
    record = _Record(level.stats, np.zeros_like(depths))
    ids = np.arange(len(depths))  # each searched node's place in its level of the record

    while True:
        splits, reason = search.choose(level)
        if (refusal := limits.after_search(splits, level.stats, total_weight)).any():
            refused = refusal.nonzero()[0]
            splits.put(refused, Splits.leaves(len(refused)))
            reason[refused] = refusal[refused]
        record.decide(ids, splits, reason)
        if not splits.n_branches.any():
            break

        moving = (splits.n_branches > 0).take(level.entries.nodes).nonzero()[0]
        step = divide_entries(splits, data.X, level.entries.take(moving))
        parent, branch = run_ids(splits.n_branches), run_ranges(0, splits.n_branches)
        stats = criterion.summarise(data, step.entries, len(parent))
        depths = depths[parent] + 1
        reason = limits.before_search(stats, depths)
        child_ids = record.add_level(ids[parent], branch, stats, reason)

        # Open children and their entries go branch by branch: all first branches, then all second.
        opened = _by_branch((reason == Reason.BEST_SPLIT).nonzero()[0], branch)
        if progress:
            progress(record.depth, 1 - stats.weight[opened].sum() / total_weight)
        if not len(opened):
            break
        slot = np.full(len(parent), -1)
        slot[opened] = np.arange(len(opened))
        entries = step.entries._replace(nodes=slot.take(step.entries.nodes))
        kept = _by_branch((entries.nodes >= 0).nonzero()[0], step.branch)
        source = moving.take(kept if step.source is None else step.source.take(kept))
        columns = level.columns.descend(source, step.branch.take(kept))
        keys = child_keys(level.keys[parent[opened]], branch[opened])
        level = Level(data, entries.take(kept), stats.take(opened), columns, keys)
        ids, depths = child_ids[opened], depths[opened]

    return record.shoots()


def _by_branch(items: Ints, branch: Ints) -> Ints:
    key = branch.take(items)
    if key.max(initial=0) <= 1:
        return np.concatenate([items.compress(key == 0), items.compress(key == 1)])
    return items.take(key.astype(np.min_scalar_type(key.max())).argsort(kind="stable"))


class _Record:
    """The levels grown so far, in the Tree's order."""

    def __init__(self, stats: Stats, reason: Ints) -> None:
        self._stats, self._reasons, self._splits = [stats], [reason], [Splits.leaves(len(stats))]

    @property
    def depth(self) -> int:
        return len(self._stats) - 1

    def decide(self, ids: Ints, splits: Splits, reason: Ints) -> None:
        self._splits[-1].put(ids, splits)
        self._reasons[-1][ids] = reason

    def add_level(self, parent_ids: Ints, branch: Ints, stats: Stats, reason: Ints) -> Ints:
        """File the children of the last level, and return their places in the new one."""
        ids = run_starts(self._splits[-1].n_branches)[parent_ids] + branch
        order = ids.argsort()
        self._stats.append(stats.take(order))
        self._reasons.append(reason[order])
        self._splits.append(Splits.leaves(len(ids)))
        return ids

    def shoots(self) -> Shoots:
        splits, stats = Splits.join(self._splits), Stats.join(self._stats)
        return Shoots(splits, stats, np.concatenate(self._reasons))
