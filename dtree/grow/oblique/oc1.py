"""OC1's choice at a node: the best hyperplane it can find, if that beats every upright split."""

from dataclasses import dataclass, replace
from math import floor, inf, log10

import numpy as np

from dtree.arrays import TIE, Floats, Ints
from dtree.criteria.base import SummedCriterion
from dtree.grow.level import Level
from dtree.grow.node_by_node import Choice, NodeByNode
from dtree.grow.oblique.climb import Climber
from dtree.grow.rules import Rules
from dtree.grow.search import Candidates, Search
from dtree.table.examples import Examples
from dtree.table.schema import Feature
from dtree.tree.hyperplane import Hyperplane, Terms, weighted_sum
from dtree.tree.questions import Threshold
from dtree.tree.reasons import Reason
from dtree.tree.route import Entries

MAX_COLUMNS = 30  # in one hyperplane; of more, those that split best by themselves take part
_MOST_DIGITS = 8


@dataclass(frozen=True, eq=False)
class Contest:
    upright: Choice | None  # the best split on one column
    n_columns: int  # that a hyperplane could use
    runs: Floats | None = None  # each run's score; None if no hyperplane was sought
    slanted: Choice | None = None  # the best of them, tidied

    @property
    def winner(self) -> Choice | None:
        if self.slanted and self.upright and self.slanted.score > self.upright.score + TIE:
            return self.slanted
        return self.upright


class OC1Search(NodeByNode):
    def __init__(self, rules: Rules, measure: SummedCriterion, n_restarts: int, n_jumps: int):
        super().__init__(rules)
        self.measure, self.n_restarts, self.n_jumps = measure, n_restarts, n_jumps
        self.upright = Search(replace(rules, criterion=measure))

    def decide(self, node: Level) -> Choice | Reason:
        return self.contest(node).winner or Reason.NO_SPLIT

    def contest(self, node: Level) -> Contest:
        rows = node.entries.rows
        data = replace(node.data.take(rows), weights=node.entries.weights)
        found = self._upright_splits(data)
        if (question := found.splits().question(0)) is None:
            return Contest(None, 0)
        upright, columns = Choice(question, float(found.score.max())), _columns(data, found)
        children = set(zip(question.branches(data.X).tolist(), data.y.tolist(), strict=True))
        if len(children) == 2 or len(columns) < 2 or len(rows) <= 2 * len(columns):
            return Contest(upright, len(columns))  # it is perfect, or any slant would overfit

        X = data.X[:, columns]
        low, width = np.nanmin(X, axis=0), np.nanmax(X, axis=0) - np.nanmin(X, axis=0)
        scaled = (X - low) / width
        scaled = np.where(np.isnan(scaled), np.nanmean(scaled, axis=0), scaled)
        classes = (data.y == np.unique(data.y)[:, None]) * node.entries.each_weight()
        climber = Climber(np.vstack([scaled.T, np.ones(len(rows))]), classes, self.measure)

        random = np.random.default_rng([self.rules.seed, int(node.keys[0])])
        planes = random.uniform(-1, 1, (self.n_restarts, len(columns) + 1))
        planes[:, -1] = -planes[:, :-1] @ scaled.mean(axis=0)  # through the middle of the rows
        first = int(found.score[columns, 0].argmax())
        cut = found.splits(columns[[first]]).threshold[0]
        planes[0] = np.arange(len(columns) + 1) == first
        planes[0, -1] = -min((cut - low[first]) / width[first], 1)
        runs = climber.climb(planes, self.n_jumps, random)

        plane = planes[runs.argmax()]
        if runs.max() <= upright.score + TIE:
            return Contest(upright, len(columns), runs)
        plane = climber.without_idle_columns(plane)[:-1]
        by_sway = np.argsort(-np.abs(plane) * scaled.std(axis=0))[: np.count_nonzero(plane)]
        slanted = self._rounded(data, columns[by_sway], (plane / width)[by_sway])
        return Contest(upright, len(columns), runs, slanted)

    def _upright_splits(self, data: Examples) -> Candidates:
        return self.upright.candidates(self.upright.level_of(data, Entries.of(data)))

    def _rounded(self, data: Examples, features: Ints, coefficients: Floats) -> Choice | None:
        """The first coefficient becomes 1, and the others get the fewest digits that do as well."""

        def with_digits(digits: int) -> Choice | None:
            rounded = [float(f"{c / coefficients[0]:.{digits}g}") for c in coefficients]
            return self._best_cut(data, tuple(zip(features.tolist(), rounded, strict=True)))

        if len(features) < 2 or (finest := with_digits(_MOST_DIGITS)) is None:
            return None
        coarser = map(with_digits, range(1, _MOST_DIGITS))
        return next((c for c in coarser if c and c.score >= finest.score - TIE), finest)

    def _best_cut(self, data: Examples, terms: Terms) -> Choice | None:
        """Search the sum like any column, which also finds the better side for blanks."""
        sums = weighted_sum(terms, data.X)
        if np.isinf(sums).any() or not (size := np.fmax.reduce(np.abs(sums))) > 0:
            return None
        sums = (sums / size).round(12) * size  # so that no cut parts sums that should be equal
        schema = replace(data.schema, features=(Feature("sum"),))
        found = self._upright_splits(replace(data, schema=schema, X=sums[:, None]))
        cut = found.splits().question(0)
        if not isinstance(cut, Threshold) or cut.threshold == inf:
            return None
        threshold = _roundest(sums[sums <= cut.threshold].max(), sums[sums > cut.threshold].min())
        return Choice(
            Hyperplane(terms[0][0], terms, threshold, cut.blank), float(found.score.max())
        )


def _columns(data: Examples, found: Candidates) -> Ints:
    """Those of numbers that vary here. A sum of dates would mean nothing."""
    with np.errstate(over="ignore"):
        width = np.fmax.reduce(data.X) - np.fmin.reduce(data.X)
    is_number = np.array([feature.kind == "number" for feature in data.schema.features])
    usable = np.flatnonzero(is_number & (width > 1e-150) & (width < 1e150))
    return np.sort(usable[np.argsort(-found.score[usable, 0], kind="stable")[:MAX_COLUMNS]])


def _roundest(low: float, high: float) -> float:
    """The number with fewest digits in the middle half of a gap."""
    middle, reach = float(low / 2 + high / 2), float(high / 4 - low / 4)
    coarsest = -floor(log10(max(abs(low), abs(high)))) - 1
    rounded = (round(middle, places) + 0.0 for places in range(coarsest, coarsest + 17))
    return next((value for value in rounded if abs(value - middle) <= reach), middle)
