"""A base for classifiers that bring their own rules for splitting and stopping."""

from dataclasses import dataclass
from typing import Any

from dtree.learners.estimator import fixed
from dtree.learners.tree_classifier import TreeClassifier


@dataclass(kw_only=True, eq=False, repr=False)
class OwnRulesClassifier(TreeClassifier):
    """Of the usual knobs it offers only `max_depth` and `random_state`; declare others again."""

    criterion: str = fixed("entropy")
    min_samples_split: int | float = fixed(2)
    min_samples_leaf: int | float = fixed(1)
    min_weight_fraction_leaf: float = fixed(0.0)
    min_gain: float = fixed(0.0)
    min_impurity_decrease: float = fixed(0.0)
    max_leaf_nodes: int | None = fixed(None)
    max_features: int | float | str | None = fixed(None)
    pruning: str | None = fixed(None)
    ccp_alpha: float = fixed(0.0)
    validation_fraction: float = fixed(1 / 3)
    purity: float = fixed(1.0)
    confidence: float = fixed(0.25)
    class_weight: dict[Any, float] | str | None = fixed(None)
