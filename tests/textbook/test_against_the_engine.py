"""Within their stated scope, the textbook algorithms give the estimators' trees."""

import random

import pandas as pd
import pytest

import dtree
from dtree import textbook
from dtree.textbook import cart_tree

SEEDS = range(60)
CELLS = {
    "category": lambda rng, k: rng.choice("pqrstu"[:k]),
    "boolean": lambda rng, k: rng.random() < 0.5,
    "whole": lambda rng, k: rng.randrange(-k, k),
    "tenths": lambda rng, k: rng.randrange(10 * k) / 10,
    "thousandths": lambda rng, k: round(rng.gauss(0, 10**k), 3),
}


def random_rows(seed, kinds=tuple(CELLS), regression=False):
    """Small tables with many ties, whose target partly follows two of the columns."""
    rng = random.Random(seed)
    columns = {f"x{i}": (rng.choice(kinds), rng.randint(1, 6)) for i in range(rng.randint(1, 5))}
    rows = [
        {name: CELLS[kind](rng, k) for name, (kind, k) in columns.items()}
        for _ in range(rng.choice([1, 3, 8, 20, 40, 70, 120]))
    ]
    pivots = [(rng.choice(list(columns)), rng.choice(rows)) for _ in range(3)]
    n_classes, noise = rng.randint(2, 4), rng.choice([0.1, 0.3, 0.6])
    for row in rows:
        level = sum(row[name] > pivot[name] for name, pivot in pivots)
        level = rng.randrange(4) if rng.random() < noise else level
        row["y"] = level + rng.randrange(3) / 10 if regression else "abcd"[level % n_classes]
    return rows


def engine(model, rows):
    frame = pd.DataFrame(rows)
    return dtree.export_dict(model.fit(frame.drop(columns="y"), frame["y"]))


@pytest.mark.parametrize("seed", SEEDS)
def test_id3(seed):
    rows = random_rows(seed, ("category", "boolean", "whole"))
    model = dtree.ID3Classifier(categorical_features=list(rows[0])[:-1])
    assert repr(textbook.id3(rows, "y")) == repr(engine(model, rows))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("pruning", ["pessimistic", None])
def test_c45(seed, pruning):
    rows = random_rows(seed)
    tree = textbook.c45(rows, "y", pruned=bool(pruning))
    assert repr(tree) == repr(engine(dtree.C45Classifier(pruning=pruning), rows))


def test_c45_raises_subtrees():
    raised = 0
    for rows in map(random_rows, range(100, 200)):
        tree = engine(dtree.C45Classifier(), rows)
        if tree != engine(dtree.C45Classifier(subtree_raising=False), rows):
            raised += 1
            assert textbook.c45(rows, "y") == tree
    assert raised >= 3


@pytest.mark.parametrize("seed", SEEDS)
def test_cart_without_groupings_to_tie(seed):
    rows, depth = random_rows(seed, tuple(CELLS)[1:]), [None, 0, 2, None][seed % 4]
    tree = textbook.cart(rows, "y", max_depth=depth)
    assert repr(tree) == repr(engine(dtree.CARTClassifier(max_depth=depth), rows))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("regression", [False, True])
def test_cart_differs_only_where_groupings_tie(seed, regression):
    rows = random_rows(seed, (*CELLS, "category", "category"), regression)
    model = dtree.CARTRegressor() if regression else dtree.CARTClassifier()
    impurity = cart_tree.variance if regression else cart_tree.gini

    def compare(ours, theirs, rows):
        if not isinstance(theirs, dict):
            assert ours == (pytest.approx(theirs) if regression else theirs)
            return
        assert list(ours) == list(theirs)
        (column,) = ours
        splits = {tuple(split): split for split in cart_tree.divisions(rows, column)}
        our_split, their_split = splits[tuple(ours[column])], splits[tuple(theirs[column])]
        if our_split is not their_split:
            assert isinstance(rows[0][column], str)
            tied = [cart_tree.gain(rows, s, "y", impurity) for s in (our_split, their_split)]
            assert tied[0] == pytest.approx(tied[1])
        for answer, part in their_split.items():
            below = ours[column][answer] if our_split is their_split else grown(part)
            compare(below, theirs[column][answer], part)

    def grown(rows):
        return textbook.cart(rows, "y", regression=regression)

    compare(grown(rows), engine(model, rows), rows)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1700000001, 1700000002, 1700000003, 1700000004], "aabb"),
        ([0.1, 0.7], "ab"),
        ([0.3, 0.30000000000000004], "ab"),
        ([1e308, 1.6e308], "ab"),
        ([-1e308, 1e308], "ab"),
        ([0.001, 0.002, 0.003, 0.004], "abbc"),
        ([1, 1], "ba"),
        (["a", "b", "a, b"], "aab"),
        (["Zoo", "apple", "item 10", "item 9"], "aabc"),
    ],
)
def test_cart_on_awkward_columns(x, y):
    rows = [{"x": value, "y": name} for value, name in zip(x, y, strict=True)]
    assert repr(textbook.cart(rows, "y")) == repr(engine(dtree.CARTClassifier(), rows))
