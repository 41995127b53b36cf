"""CART (Breiman, Friedman, Olshen and Stone, 1984), with scikit-learn's parameters."""

from dataclasses import dataclass, replace

from dtree.grow.search import Search
from dtree.learners.estimator import Regressor
from dtree.learners.single_tree import TreeEstimator
from dtree.learners.tree_classifier import TreeClassifier
from dtree.table.examples import Examples


@dataclass(kw_only=True, eq=False, repr=False)
class _CART(TreeEstimator):
    splitter: str = "best"

    def search(self, growing: Examples, seed: int) -> Search:
        return Search(replace(self._rules(growing, seed), random_cuts=self.splitter == "random"))


@dataclass(kw_only=True, eq=False, repr=False)
class CARTClassifier(_CART, TreeClassifier):
    """Two-way splits: thresholds, or subsets of categories. Blanks go to the better side."""

    criterion: str = "gini"


@dataclass(kw_only=True, eq=False, repr=False)
class CARTRegressor(_CART, Regressor):
    """CART for a numeric target. A leaf predicts its mean, or its median under absolute error."""

    criterion: str = "squared_error"
