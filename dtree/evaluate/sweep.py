"""Scores over the values of one knob, growing the tree once where the knob only cuts it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dtree.arrays import Floats, Ints
from dtree.evaluate.forest_depths import leaves_at, predictions_at
from dtree.evaluate.metrics import assess, baseline
from dtree.learners.forest import Forest
from dtree.learners.single_tree import Grown, TreeEstimator
from dtree.table.examples import Examples
from dtree.table.schema import Schema
from dtree.table.scores import score_of
from dtree.tree.route import predictions_by_depth

EVERY_DEPTH_UP_TO = 20


@dataclass(frozen=True, eq=False)
class Sweep:
    knob: str
    values: list[Any]
    train: Floats
    test: Floats | None
    leaves: Ints
    baseline: float  # on the test rows, if there are any
    score_label: str


def score_label(schema: Schema) -> str:
    return "Accuracy" if schema.classes else "R²"


def score_format(label: str) -> str:
    """A format that Python and Plotly both read."""
    return ".1%" if label == "Accuracy" else ".3f"


def depths_up_to(deepest: int) -> list[int]:
    """Every depth at first, then ten steps at most."""
    steps = np.linspace(min(EVERY_DEPTH_UP_TO, max(deepest, 1)), max(deepest, 1), 11).round()
    return sorted({*range(1, int(steps[0])), *map(int, steps)})


def depth_sweep(
    model: TreeEstimator, grown: Grown, train: Examples, test: Examples | None
) -> Sweep:
    return sweep(model, "max_depth", depths_up_to(grown.depth), train, test, grown)


def sweep(
    model: TreeEstimator,
    knob: str,
    values: Sequence[Any],
    train: Examples,
    test: Examples | None,
    grown: Grown | None = None,
) -> Sweep:
    """`grown`, if given, is `model.grow(train)`, deep enough for every value."""
    parts = [train] if test is None else [train, test]
    if knob == "max_depth" and model.cuts_by_depth_alone():
        tree = (
            model.with_params(max_depth=None)
            .fit_grown(grown or model.grow(train, max(values)))
            .tree
        )
        depths = np.minimum(values, tree.max_depth)
        scores = np.zeros((len(parts), tree.max_depth + 1))
        for row, part in zip(scores, parts, strict=True):
            by_depth = predictions_by_depth(tree, part.X)
            for depth, predicted in zip(range(depths.max() + 1), by_depth, strict=False):
                row[depth:] = score_of(part, predicted)
        scores = scores[:, depths]
        added = np.bincount(tree.depth + 1, np.maximum(tree.splits.n_branches - 1, 0))
        leaves = 1 + added.cumsum().astype(np.int64)[depths]
    elif (
        knob == "max_depth"
        and isinstance(model, Forest)
        and model.new_member(0, 0).cuts_by_depth_alone()
    ):
        forest = model.with_params(max_depth=None, oob_score=False)
        forest.fit_grown(grown or model.grow(train, max(values)))
        answers = (predictions_at(forest, part.X, list(values)) for part in parts)
        scores = np.array(
            [
                [score_of(part, row) for row in rows]
                for part, rows in zip(parts, answers, strict=True)
            ]
        )
        leaves = np.array([leaves_at(forest, depth) for depth in values])
    else:
        results = [
            [fitted.get_n_leaves(), *(assess(fitted, part).score for part in parts)]
            for fitted in fit_each(model, knob, values, train, grown)
        ]
        leaves, scores = np.array(results)[:, 0].astype(np.int64), np.array(results)[:, 1:].T
    floor = baseline(train, parts[-1]).score
    tested = None if test is None else scores[1]
    return Sweep(knob, list(values), scores[0], tested, leaves, floor, score_label(train.schema))


def fit_each(
    model: TreeEstimator,
    knob: str,
    values: Sequence[Any],
    train: Examples,
    grown: Grown | None = None,
) -> Iterator[TreeEstimator]:
    """The model fitted with each value of the knob."""
    for value in values:
        variant = model.with_params(**{knob: value})
        if model.knobs()[knob].only_cuts:
            grown = grown or model.grow(train, None if knob == "max_depth" else model.max_depth)
            yield variant.fit_grown(grown)
        else:
            yield variant.fit_examples(train)
