"""CART with large leaves, each holding a linear model fitted by recursive least squares."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from dtree.arrays import Floats, Ints
from dtree.errors import DataError
from dtree.grow.search import Search
from dtree.learners.estimator import Regressor, fixed
from dtree.learners.knobs import Knob, Span
from dtree.learners.linear import least_squares
from dtree.learners.linear.leaves import LinearLeaves, by_ending, moments, terms_of
from dtree.learners.own_rules import OwnRulesClassifier
from dtree.learners.single_tree import Grown, TreeEstimator
from dtree.table.examples import Examples
from dtree.table.schema import UNSEEN
from dtree.tree.linear import NUMBER, LinearModel
from dtree.tree.route import Entries
from dtree.tree.tree import Tree

MAX_CELLS = 25_000_000  # in all the leaves' matrices P together
RLSE_KNOBS = (
    Knob(
        "forgetting",
        "Forgetting factor",
        "Each row that reaches a leaf multiplies the weight of its earlier rows by this. "
        "1 forgets nothing.",
        spans=(Span(0.5, 1),),
        only_cuts=True,
    ),
    Knob(
        "alpha",
        "Freedom of slopes (alpha)",
        "Lower values hold a leaf's line closer to flat: the ridge penalty is 1 / alpha.",
        spans=(Span(0.001, 1_000_000),),
        only_cuts=True,
    ),
)


class Updatable(TreeEstimator):
    """Adds `partial_fit` to a learner that supplies `update`."""

    @abstractmethod
    def update(self, data: Examples) -> Self:
        """`partial_fit` of a fitted model, for rows that are already encoded."""

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """The first rows grow the tree. Later ones update only the leaves that they reach."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y, sample_weight)
        self.check_params()
        data = Examples.encode(self.schema, X, y, sample_weight, type(self).__name__)
        if self.schema.classes and (data.y == UNSEEN).any():
            raise DataError(
                f"The target {self.schema.target!r} holds a class that the model lacks. "
                "Name every class in `classes` at the first call of partial_fit."
            )
        return self.update(data)


@dataclass(kw_only=True, eq=False, repr=False)
class RLSETree(LinearLeaves, Updatable):
    """What the regressor and the classifier share."""

    own_knobs = RLSE_KNOBS

    min_samples_leaf: int | float = 20
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = None
    alpha: float = 1000.0
    forgetting: float = 1.0
    # Pruning would judge each leaf by a constant answer, which it does not give.
    pruning: str | None = fixed(None)
    ccp_alpha: float = fixed(0.0)
    validation_fraction: float = fixed(1 / 3)

    def search(self, growing: Examples, seed: int) -> Search:
        return Search(self._rules(growing, seed))

    def leaf_models(self, tree: Tree, grown: Grown) -> Iterator[tuple[int, LinearModel]]:
        data, start = grown.growing, Entries.of(grown.growing)
        terms, classes = terms_of(data), np.arange(len(data.schema.classes))
        if tree.n_leaves * (len(terms.feature) + 1) ** 2 > MAX_CELLS:
            raise DataError(
                f"{tree.n_leaves:,} leaves with {len(terms.feature)} terms each need too much "
                "memory. Lower the max depth, or raise the min rows per leaf."
            )
        # The whole table's spread, as a leaf's own may be too narrow to trust a slope over.
        _, spread = moments(terms.values(data.X[start.rows]), start.each_weight())
        terms = replace(terms, scale=np.where((terms.category == NUMBER) & (spread > 0), spread, 1))
        for leaf, rows, weights in by_ending(tree, data.X, start):
            X = data.X[rows]
            own = replace(terms, centre=moments(terms.values(X), weights)[0])
            # Starting at the leaf's constant answer keeps the ridge from pulling the line to 0.
            residuals = _targets(data, rows) - tree.output[leaf]
            w, P = least_squares.solve(
                own.inputs(X), residuals, weights, self.alpha, self.forgetting
            )
            w[0] += tree.output[leaf]
            yield leaf, LinearModel(own, w, classes, len(rows), P)

    def update(self, data: Examples) -> Self:
        self.tree_ = updated(self.tree, data, self.forgetting)
        return self


@dataclass(kw_only=True, eq=False, repr=False)
class RLSETreeRegressor(RLSETree, Regressor):
    """A regression tree that fits a line in each leaf, and goes on learning by `partial_fit`."""

    criterion: str = fixed("squared_error")
    min_samples_split: int | float = fixed(2)
    min_weight_fraction_leaf: float = fixed(0.0)
    min_gain: float = fixed(0.0)
    min_impurity_decrease: float = fixed(0.0)


@dataclass(kw_only=True, eq=False, repr=False)
class RLSETreeClassifier(OwnRulesClassifier, RLSETree):
    """Each leaf fits a line to each class's 1 or 0, and answers the class whose line is highest."""

    criterion: str = fixed("gini")
    min_samples_leaf: int | float = 20
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = None

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None, classes: Any = None) -> Self:
        """As the regressor's. `classes` names any that the first rows lack."""
        if classes is not None and not self.__sklearn_is_fitted__():
            column = pd.Series(np.asarray(y).ravel(), name=getattr(y, "name", None))
            if not column.dropna().isin(classes).all():
                raise DataError("y holds a class that `classes` does not name.")
            y = column.astype(pd.CategoricalDtype(sorted(set(classes))))
        return super().partial_fit(X, y, sample_weight)


def updated(tree: Tree, data: Examples, forgetting: float) -> Tree:
    """The same tree, with the models of the leaves that these rows reach brought up to date."""
    models = dict(tree.leaf_models)
    for node, rows, weights in by_ending(tree, data.X, Entries.of(data)):
        if (model := tree[node].model) and model.inverse is not None:
            U, Y = model.terms.inputs(data.X[rows]), _targets(data, rows)
            w, P = least_squares.update(model.weights, model.inverse, U, Y, weights, forgetting)
            n_rows = model.n_rows + len(rows)
            models[tree[node].path] = replace(model, weights=w, inverse=P, n_rows=n_rows)
    return replace(tree, leaf_models=models)


def _targets(data: Examples, rows: Ints) -> Floats:
    y, classes = data.y[rows], data.schema.classes
    return np.asarray(np.eye(len(classes))[y] if classes else y[:, None])
