"""A forest as JSON: each member in the form of its own kind."""

from collections.abc import Callable
from math import isfinite, nan
from typing import Any

from dtree.export import fields
from dtree.learners.estimator import Estimator
from dtree.learners.forest import Forest
from dtree.table.schema import Schema

Saved = dict[str, Any]


def is_forest(estimator: type[Estimator]) -> bool:
    return issubclass(estimator, Forest)


def store_forest(forest: Forest, store_member: Callable[[Estimator], Saved]) -> Saved:
    saved = {"seed": int(forest.seed_), "members": [*map(store_member, forest.estimators_)]}
    if isfinite(score := getattr(forest, "oob_score_", nan)):
        saved["oob_score"] = score
    return saved


def restore_forest(
    forest: Forest,
    saved: Saved,
    schema: Schema,
    restore_member: Callable[[Estimator, Saved, Schema], None],
) -> None:
    seed, stored = fields.whole(saved, "seed", 0, 2**63), fields.list_of(saved, "members", dict)
    fields.require(stored, "its forest has no trees")
    members = [forest.new_member(seed, index) for index in range(len(stored))]
    for member, fitted in zip(members, stored, strict=True):
        restore_member(member, fitted, schema)
    forest.adopt_members(members, seed)
    if forest.oob_score:
        forest.oob_score_ = fields.number(saved, "oob_score") if "oob_score" in saved else nan
