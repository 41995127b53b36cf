"""What classifying adds to a learner of one tree: purity, confidence and class weights."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from dtree.arrays import Floats, divide, sum_by
from dtree.grow.limits import Limits
from dtree.learners.estimator import Classifier
from dtree.learners.knobs import Span
from dtree.learners.single_tree import Grown, TreeEstimator
from dtree.prune.base import Job
from dtree.table.examples import Examples
from dtree.table.schema import label
from dtree.tree.training import Training
from dtree.tree.tree import Tree


@dataclass(kw_only=True, eq=False, repr=False)
class TreeClassifier(TreeEstimator, Classifier):
    purity: float = 1.0
    confidence: float = 0.25
    class_weight: dict[Any, float] | str | None = None

    def limits(self, growing: Examples) -> Limits:
        return replace(super().limits(growing), purity=self.purity)

    def training(self, data: Examples) -> Training:
        if self.class_weight is None:
            return super().training(data)
        weights = self._class_weights(data)
        if not (weights[data.y] * data.each_weight()).any():
            raise ValueError("class_weight gives every row a weight of zero.")
        return Training.of(data, tuple(weights.tolist()))

    def adopt(self, tree: Tree, seed: int = 0) -> Self:
        if self.class_weight is not None and not tree.training.class_weights:
            # A version 1 file does not say what they were, so its counts are just weights.
            tree = replace(tree, training=replace(tree.training, weighted=True))
        return super().adopt(tree, seed)

    def _job(self, grown: Grown) -> Job:
        return replace(super()._job(grown), confidence=self.confidence)

    def _class_weights(self, data: Examples) -> Floats:
        labels = data.schema.class_labels
        if not isinstance(self.class_weight, dict):
            order = data.each_weight().argsort()  # so that row order cannot change a last bit
            counts = sum_by(data.y[order], data.each_weight()[order], len(labels))
            return divide(counts.sum() * (counts > 0), np.count_nonzero(counts) * counts)
        given = {label(name): weight for name, weight in self.class_weight.items()}
        # A fold of cross-validation may lack a class, so an extra name alone is no mistake.
        if (unknown := set(given) - set(labels)) and not set(labels) <= set(given):
            raise ValueError(f"class_weight names {min(unknown)!r}, which is not a class.")
        if not all(weight in Span(0, 1e100) for weight in given.values()):
            raise ValueError("class_weight must give each class a number from 0.")
        return np.array([given.get(name, 1) for name in labels], dtype=np.float64)
