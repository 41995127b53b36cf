"""What every learner of one tree shares: grow, cut, collapse, prune."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np

from dtree.arrays import Array, Floats, Ints, divide
from dtree.criteria import CRITERIA, criteria_for
from dtree.errors import DataError
from dtree.grow.grower import Progress, grow
from dtree.grow.limits import Limits
from dtree.grow.rules import Rules
from dtree.grow.search import Search
from dtree.learners.amounts import feature_count, row_count
from dtree.learners.estimator import Estimator
from dtree.learners.knobs import Knob
from dtree.prune import PRUNERS, cost_complexity
from dtree.prune.base import Decision, Job, Pruner
from dtree.table.examples import Examples
from dtree.table.sampling import hold_out
from dtree.tree import route
from dtree.tree.training import Training
from dtree.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Grown:
    """A tree before any cut or pruning, with all that is needed to finish or explain it."""

    tree: Tree
    growing: Examples
    validation: Examples | None
    seed: int

    @property
    def depth(self) -> int:
        """How deep it grew: with many trees, the deepest."""
        return self.tree.max_depth

    def recording(self, training: Training) -> Self:
        training = replace(training, validated=self.validation is not None)
        return replace(self, tree=replace(self.tree, training=training))


@dataclass(kw_only=True, eq=False, repr=False)
class TreeEstimator(Estimator):
    """A learner supplies `search`. The parameters are described in `knobs`."""

    # Set by the package, because drawing comes after learning in the order of imports.
    draw: ClassVar[Callable[[Tree], str]]
    # False for a subclass with its own `outputs`: a forest, or leaves that hold models.
    answers_by_leaf: ClassVar[bool] = True
    max_rows: ClassVar[int | None] = None  # slow methods refuse more, rather than hang
    counts_all_rows: ClassVar[bool] = True  # False if new nodes start counting afresh

    criterion: str
    max_depth: int | None = None
    min_samples_split: int | float = 2
    min_samples_leaf: int | float = 1
    min_weight_fraction_leaf: float = 0.0
    min_gain: float = 0.0
    min_impurity_decrease: float = 0.0
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = None
    pruning: str | None = None
    ccp_alpha: float = 0.0
    validation_fraction: float = 1 / 3
    random_state: int | np.random.RandomState | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if cls.outputs is not TreeEstimator.outputs:
            cls.answers_by_leaf = False

    @abstractmethod
    def search(self, growing: Examples, seed: int) -> Search:
        """How this learner finds a node's split."""

    def fit_examples(self, data: Examples, progress: Progress | None = None) -> Self:
        grown = self._grow(data, self.limits, progress)
        return self.fit_grown(grown.recording(self.training(data)))

    def grow(
        self, data: Examples, max_depth: int | None = None, progress: Progress | None = None
    ) -> Grown:
        """Grow with no limit but this depth, for `fit_grown` under the same `growth_key`."""
        grown = self._grow(data, lambda _: Limits(max_depth), progress)
        return grown.recording(self.training(data))

    def training(self, data: Examples) -> Training:
        """How this learner counts these rows."""
        return Training.of(data)

    def check_size(self, n_rows: int) -> None:
        if self.max_rows is not None and n_rows > self.max_rows:
            raise DataError(
                f"{type(self).__name__} is a slow method and takes up to {self.max_rows:,} "
                f"training rows, not {n_rows:,}. Use a sample, or another algorithm."
            )

    def growth_key(self) -> str:
        """Equal for models that differ only in how they cut and prune the same grown tree."""
        cutting = {name for name, knob in self.knobs().items() if knob.only_cuts} | {"pruning"}
        params = {name: value for name, value in self.get_params().items() if name not in cutting}
        if not self._needs_validation():
            params.pop("validation_fraction", None)
        return f"{type(self).__name__}{params}"

    def fit_grown(self, grown: Grown) -> Self:
        """The same as a fresh fit, provided that `grown` is at least `max_depth` deep."""
        self.check_params()
        return self.adopt(self.prune(self.unpruned(grown), grown), grown.seed)

    def cuts_by_depth_alone(self) -> bool:
        """Whether a smaller max_depth gives just the top of the same tree."""
        unpruned = self.pruning is None and not self.ccp_alpha
        return self.answers_by_leaf and unpruned and self.max_leaf_nodes is None

    def adopt(self, tree: Tree, seed: int = 0) -> Self:
        """Take a finished tree as the fitted model."""
        self.tree_, self.seed_ = tree, seed
        self._set_schema(tree.schema, tree.training.absent_classes)
        return self

    def unpruned(self, grown: Grown) -> Tree:
        """The tree that `pruning` starts from."""
        tree = self.limits(grown.growing).apply(grown.tree)
        if self.pruning != cost_complexity.COST_COMPLEXITY.name:  # ccp_alpha always applies
            tree = cost_complexity.prune(tree, self._job(grown))
        return tree

    def prune(self, tree: Tree, grown: Grown, log: list[Decision] | None = None) -> Tree:
        if self.pruning is None:
            return tree
        return PRUNERS[self.pruning].prune(tree, replace(self._job(grown), log=log))

    def divide_rows(self, data: Examples, seed: int) -> tuple[Examples, Examples | None]:
        """The rows to grow on and those to validate on, as the same table differently weighted."""
        data = self.training(data).for_learner(data)
        if not self._needs_validation():
            return data, None
        held = hold_out(data, self.validation_fraction, 0 if self.random_state is None else seed)
        if not held.any():
            raise DataError("There are too few rows to set any aside for validating the pruning.")
        return data.reweighted(~held), data.reweighted(held)

    def limits(self, growing: Examples) -> Limits:
        return Limits(
            max_depth=self.max_depth,
            min_samples_split=max(row_count(self.min_samples_split, growing), 2),
            min_gain=self.min_gain,
            min_impurity_decrease=self.min_impurity_decrease,
            max_leaf_nodes=self.max_leaf_nodes,
        )

    def outputs(self, X: Floats) -> Floats:
        return route.outputs(self.tree_, X)

    def predictions(self, X: Floats) -> Array:
        return route.predictions(self.tree_, X)

    def apply(self, X: Any) -> Ints:
        """The id of the node where each row ends; where a blank blends several, the heaviest."""
        return route.apply(self.tree, self._encode(X))

    @property
    def tree(self) -> Tree:
        """`tree_`, with a clear error before `fit`."""
        assert self.schema
        return self.tree_

    def features_asked(self) -> list[int]:
        """The features that may sway an answer, the root's first."""
        beyond_tree = [] if self.answers_by_leaf else range(self.n_features_in_)
        return list(dict.fromkeys([*self.tree.splits.features_asked(), *beyond_tree]))

    def get_depth(self) -> int:
        return self.tree.max_depth

    def get_n_leaves(self) -> int:
        return self.tree.n_leaves

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the impurity that the tree removes.

        A question that reads several features shares its part equally among them.
        """
        tree = self.tree
        loss, (nodes, features) = tree.stats.weight * tree.stats.impurity, tree.splits.readings()
        removed = np.maximum(loss - tree.sum_children(loss), 0)[nodes] / np.bincount(nodes)[nodes]
        totals = np.bincount(features, removed, self.n_features_in_)
        return divide(totals, totals.sum())

    def cost_complexity_pruning_path(
        self, X: Any, y: Any, sample_weight: Any = None
    ) -> cost_complexity.PruningPath:
        """The values of `ccp_alpha` at which the tree loses a branch."""
        data = Examples.learn(X, y, self.task, sample_weight, self.categorical_features)
        grown = self._grow(data, self.limits, None)
        return cost_complexity.pruning_path(self.limits(grown.growing).apply(grown.tree))

    @classmethod
    def criteria(cls) -> tuple[str, ...]:
        return criteria_for(cls.task)

    @classmethod
    def pruners(cls) -> Sequence[Pruner]:
        classifies = cls.task == "classification"
        general = [pruner for pruner in PRUNERS.values() if pruner.is_general]
        return [pruner for pruner in general if classifies or not pruner.classification_only]

    @classmethod
    def knobs(cls) -> dict[str, Knob]:
        pruners: dict[str | None, str] = {None: "None"}
        pruners.update((pruner.name, pruner.label) for pruner in cls.pruners())
        criteria = {name: CRITERIA[name].label for name in cls.criteria()}
        choices: dict[str, dict[Any, str]] = {"criterion": criteria, "pruning": pruners}
        return {
            name: replace(knob, choices=choices[name]) if name in choices else knob
            for name, knob in super().knobs().items()
        }

    def active_knobs(self) -> dict[str, Knob]:
        idle = {name for pruner in PRUNERS.values() for name in pruner.knobs}
        idle -= set(PRUNERS[self.pruning].knobs) if self.pruning else set()
        return {name: knob for name, knob in self.knobs().items() if name not in idle}

    def _repr_svg_(self) -> str | None:
        return TreeEstimator.draw(self.tree_) if self.__sklearn_is_fitted__() else None

    def _grow(
        self, data: Examples, limits: Callable[[Examples], Limits], progress: Progress | None
    ) -> Grown:
        self.check_params()
        self.check_size(len(data))
        seed = self._seed()
        growing, validation = self.divide_rows(data, seed)
        tree = grow(growing, self.search(growing, seed), limits(growing), progress)
        return Grown(tree, growing, validation, seed)

    def _rules(self, growing: Examples, seed: int) -> Rules:
        total_weight = len(growing) if growing.weights is None else growing.weights.sum()
        return Rules(
            CRITERIA[self.criterion],
            min_rows=row_count(self.min_samples_leaf, growing),
            min_weight=self.min_weight_fraction_leaf * total_weight,
            max_features=feature_count(self.max_features, len(growing.schema.features)),
            seed=seed,
        )

    def _job(self, grown: Grown) -> Job:
        return Job(grown.growing, grown.validation, self.ccp_alpha)

    def _needs_validation(self) -> bool:
        return self.pruning in PRUNERS and PRUNERS[self.pruning].needs_validation

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int((self.random_state or np.random).randint(2**31 - 1))  # type: ignore[union-attr]
