"""Bagging (Breiman, 1996) and random forests (Breiman, 2001), with scikit-learn's parameters."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from joblib import Parallel, cpu_count, delayed

from dtree.arrays import Array, Floats, Ints, divide
from dtree.errors import DataError
from dtree.grow.drawn import quickened, table_ranks
from dtree.grow.grower import Progress, grow
from dtree.grow.limits import Limits
from dtree.grow.search import Search
from dtree.learners.cart import CARTClassifier, CARTRegressor
from dtree.learners.estimator import Estimator, Regressor, fixed
from dtree.learners.knobs import ON_OFF, Knob, Span
from dtree.learners.single_tree import Grown, TreeEstimator
from dtree.learners.tree_classifier import TreeClassifier
from dtree.table.examples import Examples
from dtree.table.scores import score_of
from dtree.tree import route
from dtree.tree.training import absent_classes
from dtree.tree.tree import Tree

FOREST_KNOBS = (
    Knob(
        "n_estimators",
        "Trees",
        "How many trees vote. More give a steadier answer, and take longer.",
        spans=(Span(1, 2000, whole=True),),
    ),
    Knob(
        "bootstrap",
        "Resample rows",
        "Each tree learns from its own draw of the training rows, made with replacement.",
        ON_OFF,
    ),
    Knob(
        "oob_score",
        "Out-of-bag score",
        "Score each training row by the trees that never drew it.",
        ON_OFF,
        only_cuts=True,
    ),
    Knob(
        "n_jobs",
        "Processes",
        "How many trees grow at once. The forest is the same whatever the number.",
        {None: "One", -1: "One per core"},
        (Span(1, 256, whole=True),),
        only_cuts=True,
    ),
)


@dataclass(frozen=True, eq=False)
class GrownForest(Grown):
    """`tree`, `growing` and `validation` are the shown member's; `seed` is the forest's."""

    members: tuple[Grown, ...]
    data: Examples  # before resampling

    @classmethod
    def of(cls, members: tuple[Grown, ...], data: Examples, seed: int, shown: int = 0) -> Self:
        one = members[shown]
        return cls(one.tree, one.growing, one.validation, seed, members, data)

    @property
    def depth(self) -> int:
        return max(member.depth for member in self.members)

    def showing(self, index: int) -> Self:
        return self.of(self.members, self.data, self.seed, index)


@dataclass(kw_only=True, eq=False, repr=False)
class Forest(TreeEstimator):
    """The mean of many members' outputs. A subclass names their class in `member_kind`.

    Answers, scores and importances are the whole forest's. `tree`, `apply` and the explanation
    of a node are those of the member on show: the first, unless `showing` picks another.
    """

    member_kind: ClassVar[type[TreeEstimator]]
    own_knobs = FOREST_KNOBS
    shown = 0

    n_estimators: int = 100
    bootstrap: bool = True
    oob_score: bool = False
    n_jobs: int | None = None
    pruning: str | None = fixed(None)
    validation_fraction: float = fixed(1 / 3)

    def active_knobs(self) -> dict[str, Knob]:
        return self.knobs()  # With no choice of pruning, alpha waits for none.

    def new_member(self, seed: int, index: int) -> TreeEstimator:
        """An unfitted member, with every parameter that it shares with the forest."""
        member, own = self.member_kind(), self.get_params()  # type: ignore[call-arg]
        shared = {name: own[name] for name in member.get_params() if name in own}
        own_seed = int(np.random.default_rng([seed, index, 0]).integers(2**31 - 1))
        return member.set_params(**shared | {"random_state": own_seed})

    def draw_counts(self, data: Examples, seed: int, index: int) -> Ints:
        """How often a member draws each row: one draw per row that counts, or per group."""
        rows, random = route.Entries.of(data).rows, np.random.default_rng([seed, index, 1])
        if self.bootstrap and data.groups is None:
            rows = random.choice(rows, len(rows))
        elif self.bootstrap and data.groups is not None:  # or out-of-bag rows would be met before
            names, group = np.unique(data.groups[rows], return_inverse=True)
            drawn = np.bincount(random.choice(len(names), len(names)), minlength=len(names))
            rows = rows.repeat(drawn[group])
        return np.bincount(rows, minlength=len(data))

    def sample(self, data: Examples, seed: int, index: int) -> Examples:
        """A member's rows: the same table, each row weighted by how often it was drawn."""
        return data.reweighted(self.draw_counts(data, seed, index)) if self.bootstrap else data

    def fit_examples(self, data: Examples, progress: Progress | None = None) -> Self:
        return self.fit_grown(self.grow(data, self.max_depth, progress))

    def grow(
        self, data: Examples, max_depth: int | None = None, progress: Progress | None = None
    ) -> GrownForest:
        """`progress` is called after each member, with the number and the share done."""
        self.check_params()
        self.check_size(len(data))
        seed, members = self._seed(), []
        for member in self._grow_members(data, seed, max_depth):
            members.append(member)
            if progress:
                progress(len(members), len(members) / self.n_estimators)
        return GrownForest.of(tuple(members), data, seed)

    def fit_grown(self, grown: Grown) -> Self:
        assert isinstance(grown, GrownForest)
        self.check_params()
        members = [
            self.new_member(grown.seed, index).fit_grown(member)
            for index, member in enumerate(grown.members)
        ]
        self.adopt_members(members, grown.seed)
        if self.oob_score:
            self.oob_score_ = float(self.out_of_bag_scores(grown.data)[-1])
        return self

    def adopt_members(self, members: list[TreeEstimator], seed: int) -> Self:
        """Take fitted members as the fitted model."""
        self.estimators_ = members
        for stale in ("shown", "oob_score_"):
            vars(self).pop(stale, None)
        super().adopt(members[0].tree, seed)
        absent = [set(member.tree.training.absent_classes) for member in members]
        self._set_schema(self.schema, set.intersection(*absent))
        return self

    def adopt(self, tree: Tree, seed: int = 0) -> Self:
        """A forest of this one tree."""
        member = self.new_member(seed, 0)
        return self.adopt_members([member.adopt(tree, member._seed())], seed)

    def showing(self, index: int) -> Self:
        """The same fitted forest, with another member on show."""
        view = copy(self)
        view.shown, view.tree_ = index, self.estimators_[index].tree
        return view

    def divide_rows(self, data: Examples, seed: int) -> tuple[Examples, Examples | None]:
        member = self.new_member(seed, self.shown)
        return member.divide_rows(self.sample(data, seed, self.shown), member._seed())

    def search(self, growing: Examples, seed: int) -> Search:
        member = self.new_member(seed, self.shown)
        return member.search(growing, member._seed())

    def features_asked(self) -> list[int]:
        asked = (f for member in self.estimators_ for f in member.features_asked())
        return list(dict.fromkeys([*self.tree.splits.features_asked(), *asked]))

    def outputs(self, X: Floats) -> Floats:
        total = sum(member.outputs(X) for member in self.estimators_)
        return np.asarray(total / len(self.estimators_))

    def predictions(self, X: Floats) -> Array:
        return Estimator.predictions(self, X)

    def out_of_bag_scores(self, train: Examples) -> Floats:
        """The score of the first 1, 2, 3... members, each row judged by those that never drew it.

        Rows that all of them drew are left out, and the score is NaN while that is every row.
        """
        total = np.zeros((len(train), max(len(self.schema.classes), 1)))
        voters, scores = np.zeros(len(train)), np.full(len(self.estimators_), np.nan)
        counts = train.each_weight() > 0
        for index, member in enumerate(self.estimators_):
            unseen = np.flatnonzero(counts & (self.draw_counts(train, self.seed_, index) == 0))
            total[unseen] += member.outputs(train.X[unseen])
            voters[unseen] += 1
            if voters.any():
                predicted = route.decide(self.tree, divide(total, voters[:, None]))
                scores[index] = score_of(train.reweighted(voters > 0), predicted)
        return scores

    def get_depth(self) -> int:
        """Of the deepest member."""
        return max(member.get_depth() for member in self._members)

    def get_n_leaves(self) -> int:
        """Of all the members together."""
        return sum(member.get_n_leaves() for member in self._members)

    @property
    def feature_importances_(self) -> Floats:
        """The mean of the members' shares, leaving out those that never split."""
        totals = np.sum([member.feature_importances_ for member in self._members], axis=0)
        return divide(totals, totals.sum())

    def check_params(self) -> None:
        super().check_params()
        if self.oob_score and not self.bootstrap:
            raise DataError("oob_score needs bootstrap: without resampling no row is left out.")

    def _repr_svg_(self) -> None:
        """One member's picture would pass for the whole model."""

    @property
    def _members(self) -> list[TreeEstimator]:
        assert self.schema
        return self.estimators_

    def _grow_members(self, data: Examples, seed: int, max_depth: int | None) -> Iterator[Grown]:
        def member_and_rows(index: int) -> tuple[TreeEstimator, Examples]:
            return self.new_member(seed, index), self.sample(data, seed, index)

        jobs = min(self.n_jobs or 1, cpu_count())
        ranks = table_ranks(data) if self.max_features else None
        # A batch of trees shares one copy of the table. Only a large one is worth a mapped file.
        batch = max(self.n_estimators // (5 * jobs), 1)
        grown = Parallel(jobs, return_as="generator", batch_size=batch, max_nbytes="50M")(
            delayed(_grow_member)(*member_and_rows(index), max_depth, ranks)
            for index in range(self.n_estimators)
        )
        # A class that a member did not draw keeps its column in that member's probabilities.
        absent = absent_classes(data)
        return (
            _sharing(data, member.recording(replace(member.tree.training, absent_classes=absent)))
            for member in grown
        )


def _grow_member(
    member: TreeEstimator, rows: Examples, max_depth: int | None, ranks: Array | None
) -> Grown:
    """Without the table, which another process would otherwise send back with every tree."""
    # Large arrays reach another process as np.memmap, whose every result runs Python code.
    rows = replace(rows, X=np.asarray(rows.X))
    seed, ranks = member._seed(), None if ranks is None else np.asarray(ranks)
    growing, validation = member.divide_rows(rows, seed)
    search = member.search(growing, seed)
    if (
        type(member).grow is TreeEstimator.grow
        and (quick := quickened(search, ranks)) is not search
    ):
        grown = Grown(grow(growing, quick, Limits(max_depth)), growing, validation, seed)
        grown = grown.recording(member.training(rows))
    else:
        grown = member.grow(rows, max_depth)
    return _sharing(rows.take(np.arange(0)), grown)


def _sharing(data: Examples, grown: Grown) -> Grown:
    """The same member, holding this table rather than its own copy."""
    growing = replace(data, weights=grown.growing.weights)
    return replace(grown, growing=growing, tree=replace(grown.tree, schema=data.schema))


@dataclass(kw_only=True, eq=False, repr=False)
class RandomForestClassifier(Forest, TreeClassifier):
    """CART trees on resampled rows, each node drawing its features. `max_features=None` bags.

    The answer is the class of greatest mean share over the B trees:

        P(class) = Σ (the class's share in the leaf that the row reaches) / B

    References
    ----------
    Breiman (1996) for bagging, and Breiman (2001) for random forests.

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("wine")
    >>> model = dtree.RandomForestClassifier(n_estimators=20, oob_score=True, random_state=0)
    >>> model.fit(X, y).oob_score_ > 0.9
    True
    """

    member_kind = CARTClassifier

    criterion: str = "gini"
    max_features: int | float | str | None = "sqrt"
    splitter: str = "best"
    confidence: float = fixed(0.25)


@dataclass(kw_only=True, eq=False, repr=False)
class RandomForestRegressor(Forest, Regressor):
    """The mean of CART trees on resampled rows. By default every node sees every feature.

    Over the B trees:

        prediction = Σ (the value of the leaf that the row reaches) / B

    References
    ----------
    Breiman (1996) for bagging, and Breiman (2001) for random forests.

    Examples
    --------
    >>> import dtree
    >>> X, y = dtree.load_dataset("sine")
    >>> model = dtree.RandomForestRegressor(n_estimators=20, random_state=0).fit(X, y)
    >>> len(model.estimators_), model.score(X, y) > 0.9
    (20, True)
    """

    member_kind = CARTRegressor

    criterion: str = "squared_error"
    max_features: int | float | str | None = 1.0
    splitter: str = "best"
