"""ID4 (Schlimmer and Fisher, 1986)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from dtree.arrays import Floats
from dtree.grow.chaid.significance import ChiSquare, chi_square
from dtree.grow.grower import Progress
from dtree.grow.level import Level
from dtree.grow.limits import Limits
from dtree.grow.rules import Rules
from dtree.grow.search import Search
from dtree.learners.id3 import ID3Classifier
from dtree.learners.incremental.base import IncrementalClassifier
from dtree.learners.incremental.batch import StayingSearch
from dtree.learners.incremental.choice import best_multiway
from dtree.learners.incremental.counts import Counts
from dtree.learners.incremental.live import LiveNode, LiveTree
from dtree.learners.incremental.rows import BLANK
from dtree.learners.knobs import Knob, Span
from dtree.learners.single_tree import Grown, TreeEstimator
from dtree.table.examples import Examples
from dtree.table.schema import Schema
from dtree.tree.reasons import Reason
from dtree.tree.route import Entries
from dtree.tree.training import count_scale
from dtree.tree.tree import Tree

Births = dict[tuple[int, ...], int]  # by a node's path: the first row that it could count
_ROWS_PER_REPORT = 500


def split_test(weights: Floats, n_rows: float) -> ChiSquare:
    """The test of (branches, classes) weights that so many rows make up."""
    return chi_square(weights * count_scale(weights.sum(), n_rows))


class ID4Tree(LiveTree):
    """It keeps counts and no rows, so a new node knows only of the rows that come after it."""

    impure_leaf = Reason.NOT_SIGNIFICANT

    def __init__(self, schema: Schema, significance: float) -> None:
        super().__init__(schema)
        self.significance = significance

    def insert(self, rows: list[int]) -> None:
        for row in rows:
            node: LiveNode | None = self.root
            while node:
                node = self._visit(node, row)
        self.store.forget()

    def _visit(self, node: LiveNode, row: int) -> LiveNode | None:
        """Count the row at a node, and return the child that it goes on to."""
        store, arrived = self.store, self.store.n_forgotten + row
        node.counts = counts = (
            node.counts.plus([row], store) if node.counts else Counts.total([], [row], store)
        )
        if np.count_nonzero(counts.amounts[1:]) < 2:
            return None
        if (best := best_multiway(counts)) is None:
            return None
        node.gain, node.score = best.gain, best.score
        if best.test == node.test:
            if (value := store.values[row][best.test.feature]) == BLANK:
                return None
            return node.children.setdefault(value, LiveNode(born=arrived))
        node.test, node.children = None, {}
        values, table = counts.of(best.test.feature)
        if split_test(table[1:].T, table[0].sum()).p < self.significance:
            node.test = best.test
            node.children = {value: LiveNode(born=arrived + 1) for value in values.tolist()}
        return None

    def amounts(self, node: LiveNode, parent: LiveNode | None, branch: float) -> Floats:
        """A node answers by its parent's counts for its branch, which go back before its own."""
        if parent is None:
            assert node.counts
            return node.counts.amounts
        assert parent.counts and parent.test
        values, table = parent.counts.of(parent.test.feature)
        return np.asarray(table[:, values.searchsorted(branch)])

    def births(self) -> Births:
        nodes: list[tuple[tuple[int, ...], LiveNode]] = [((), self.root)]
        for path, node in nodes:
            nodes += [((*path, i), node.children[b]) for i, b in enumerate(self.branches(node))]
        return {path: node.born for path, node in nodes}


@dataclass(frozen=True, eq=False)
class ID4Grown(Grown):
    births: Births


@dataclass(frozen=True, eq=False)
class CountedLevel(Level):
    """The rows that one node has counted. If it has none yet, those its parent counted for it."""

    born: int
    has_counted: bool


class ID4Search(StayingSearch):
    """Searches a node again on just the rows that ID4 counted there."""

    def __init__(self, rules: Rules, births: Births) -> None:
        super().__init__(rules)
        self.births = births

    def level_of(self, data: Examples, entries: Entries, path: tuple[int, ...] = ()) -> Level:
        born = self.births.get(path, 0)
        own = (entries.rows >= born).nonzero()[0]
        inherited = (entries.rows >= self.births.get(path[:-1], 0)).nonzero()[0]
        chosen = own if len(own) else inherited
        level = super().level_of(data, entries.take(chosen) if len(chosen) else entries, path)
        parts = level.data, level.entries, level.stats, level.columns, level.keys
        return CountedLevel(*parts, born, len(own) > 0)


@dataclass(kw_only=True, eq=False, repr=False)
class ID4Classifier(IncrementalClassifier):
    """Splits a leaf once a chi-square test is passed, and starts again below a beaten feature.

    It takes only categories, and its tree depends on the order of the rows. A row without the
    tested value stays at that node.

    The best feature is that of greatest gain, on the rows that the node has counted:

        H(S) = −Σ p log₂ p                   over the classes' shares p of the rows S
        Gain = H(S) − Σ |Sᵥ| / |S| × H(Sᵥ)   over the branches Sᵥ

    References
    ----------
    Schlimmer and Fisher (1986). The details are recalled, not checked against the paper.

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("loan")
    >>> model = dtree.ID4Classifier()
    >>> for _ in range(3):
    ...     model = model.partial_fit(X, y)
    >>> model.score(X, y)
    1.0
    """

    max_rows = 100_000
    counts_all_rows = False
    on_better_test = "{new} overtook {old}, so all below was discarded, to be learnt from new rows"
    on_split = "{new} passed the chi-square test, so the leaf was split on it"
    why_unlike_batch = "ID4 waits for a significant split, and its new nodes see only later rows."
    own_knobs = (
        Knob(
            "significance",
            "Significance level",
            "A leaf splits once its best feature's chi-square test gives a p below this.",
            spans=(Span(0, 1, above_low=True),),
        ),
    )

    significance: float = 0.05

    def new_live_tree(self, schema: Schema) -> ID4Tree:
        return ID4Tree(schema, self.significance)

    def batch_peer(self) -> TreeEstimator:
        return ID3Classifier(max_depth=self.max_depth)

    def search(self, growing: Examples, seed: int) -> Search:
        live, births = getattr(self, "_live", None), getattr(self, "_births", None)
        births = live.births() if live else births or self._replay(growing, None).births()
        return ID4Search(self._rules(growing, seed), births)

    def fit_grown(self, grown: Grown) -> Self:
        super().fit_grown(grown)
        self._births: Births | None = grown.births if isinstance(grown, ID4Grown) else None
        return self

    def adopt(self, tree: Tree, seed: int = 0) -> Self:
        self._births = None
        return super().adopt(tree, seed)

    def _learn(self, live: LiveTree | None, data: Examples) -> LiveTree:
        if isinstance(live, ID4Tree):
            live.significance = self.significance
        return super()._learn(live, data)

    def _grow(
        self, data: Examples, limits: Callable[[Examples], Limits], progress: Progress | None
    ) -> Grown:
        self.check_params()
        live = self._replay(data, progress)
        return ID4Grown(limits(data).apply(live.frozen()), data, None, self._seed(), live.births())

    def _replay(self, data: Examples, progress: Progress | None) -> ID4Tree:
        self.check_size(len(data))
        self.check_columns(data)
        live = self.new_live_tree(data.schema)
        for start in range(0, len(data), _ROWS_PER_REPORT):
            stop = min(start + _ROWS_PER_REPORT, len(data))
            live.learn(data.take(np.arange(start, stop)))
            if progress:
                progress(0, stop / len(data))
        return live
