"""The same choices made from all the rows at once: for the app's fits, and for explaining."""

from dataclasses import dataclass, replace

import numpy as np

from dtree.arrays import Bools, Floats, Ints, sum_by
from dtree.criteria.base import Branches
from dtree.grow.cells import pool
from dtree.grow.level import Level
from dtree.grow.multiway import Multiway
from dtree.grow.rules import Finder, Rules
from dtree.grow.search import Candidates, Search
from dtree.learners.incremental.choice import ENTROPY
from dtree.tree.questions import NO_BRANCH, Categories
from dtree.tree.splits import Splits, cells


@dataclass(frozen=True, eq=False)
class _StayingCandidates(Candidates):
    level: Level
    always: bool

    def splits(self, features: Ints | None = None) -> Splits:
        splits, (rows, nodes, _) = super().splits(features), self.level.entries
        stops = splits.n_branches > 0
        if not self.always:
            tested = cells(self.level.data.X, rows, np.maximum(splits.feature, 0)[nodes])
            stops &= sum_by(nodes, np.isnan(tested), len(splits)) > 0
        splits.blank[stops] = NO_BRANCH
        for node in (stops & np.isnan(splits.threshold)).nonzero()[0]:
            if splits.other[node].blank != NO_BRANCH:
                splits.other[node] = replace(splits.other[node], blank=NO_BRANCH)
        return splits


class StayingSearch(Search):
    """ID3's search, except that a row without the tested value stays at the node."""

    blanks_always_stop = True  # or else only at nodes where a training row did

    def __init__(self, rules: Rules) -> None:
        super().__init__(replace(rules, multiway=True, blend_blanks=True))

    def candidates(self, level: Level) -> Candidates:
        found = vars(super().candidates(level))
        return _StayingCandidates(**found, level=level, always=self.blanks_always_stop)


class ID5RSearch(StayingSearch):
    blanks_always_stop = False


class ITISearch(StayingSearch):
    def _nominal_finder(self, level: Level, features: Ints) -> Finder:
        return OneAgainstRest(level, self.rules, features)

    def _eligible(self, level: Level, gain: Floats, drawn: Bools) -> Bools:
        average = np.where(drawn, gain, 0).sum(axis=0) / np.maximum(drawn.sum(axis=0), 1)
        return np.asarray(drawn & (gain >= average - level.tolerance))


class OneAgainstRest(Multiway):
    """The best test "A = v" of each feature at each node; the first category wins a tie."""

    def __init__(self, level: Level, rules: Rules, features: Ints) -> None:
        super().__init__(level, rules, features)
        group, n_nodes = self.cells.group, len(level.sizes)
        totals = pool(self.sums, group, self.gains.size)[:, group]
        self._rest = np.maximum(totals - self.sums, 0)
        removed = ENTROPY.loss(totals) - ENTROPY.loss(self.sums) - ENTROPY.loss(self._rest)
        each, best = removed / level.stats.weight[group % n_nodes], np.zeros(self.gains.size)
        np.maximum.at(best, group, each)
        tied = (np.maximum(each, 0) >= best[group] - level.tolerance[group % n_nodes]).nonzero()[0]
        self._winners = tied[np.diff(group[tied], prepend=-1) > 0]
        self.gains = np.where(self.gains > -np.inf, best.reshape(self._shape), -np.inf)

    def branches(self) -> Branches:
        slot, node = np.divmod(np.tile(self.cells.group[self._winners], 2), self._shape[1])
        sums = np.hstack([self.sums[:, self._winners], self._rest[:, self._winners]])
        return Branches(self.features[slot], node, np.arange(2).repeat(len(self._winners)), sums)

    def fill(self, splits: Splits, nodes: Ints, features: Ints) -> None:
        groups = self.features.searchsorted(features) * self._shape[1] + nodes
        starts, stops = self.cells.group.searchsorted([groups, groups + 1]).tolist()
        winners = self._winners[self._winners.searchsorted(starts)].tolist()
        for i, feature in enumerate(features.tolist()):
            rest = self.cells.code[starts[i] : stops[i]].tolist()
            chosen = rest.pop(winners[i] - starts[i])
            splits.set_question(nodes[i], Categories(feature, ((chosen,), tuple(rest)), NO_BRANCH))
