"""Most exports need one tree with one answer at each leaf."""

from dtree.errors import DataError
from dtree.learners.estimator import Estimator
from dtree.learners.forest import Forest
from dtree.learners.single_tree import TreeEstimator
from dtree.tree.tree import Tree


def is_plain_tree(estimator: type[Estimator]) -> bool:
    """Whether its Tree alone gives its answers, unlike a forest's or one with linear leaves."""
    return issubclass(estimator, TreeEstimator) and estimator.answers_by_leaf


def tree_of(model: Estimator, export: str) -> Tree:
    if isinstance(model, Forest):
        raise DataError(
            f"{export} export shows one tree, and this forest has {model.n_estimators:,} trees. "
            "Export one of them (model.estimators_[0] in Python, --member 1 with dtree fit), "
            "or save the whole forest as a JSON model."
        )
    if not (isinstance(model, TreeEstimator) and model.answers_by_leaf):
        raise DataError(
            f"{export} export needs one tree with one answer at each leaf, "
            f"which a {type(model).__name__} is not."
        )
    return model.tree
