"""An estimator as JSON: its name, parameters and schema, and what it learnt."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import numpy as np

from dtree.errors import DataError
from dtree.export import fields
from dtree.export.plain_tree import is_plain_tree
from dtree.export.saved.forests import is_forest, restore_forest, store_forest
from dtree.export.saved.schemas import restore_schema, store_schema, values
from dtree.export.saved.trees import restore_tree, store_tree
from dtree.learners import ALGORITHMS
from dtree.learners.estimator import Estimator
from dtree.learners.linear.leaves import LinearLeaves
from dtree.learners.single_tree import TreeEstimator
from dtree.table.schema import Schema

Saved = dict[str, Any]


@dataclass(frozen=True)
class ModelKind:
    """How one family of estimators stores what it learnt. A new family is a line below."""

    covers: Callable[[type[Estimator]], bool]
    store: Callable[[Any], Saved]
    restore: Callable[[Any, Saved, Schema], None]  # makes an unfitted estimator fitted


def _store_one_tree(model: TreeEstimator) -> Saved:
    return {"seed": int(model.seed_), "tree": store_tree(model.tree)}


def _restore_one_tree(model: TreeEstimator, saved: Saved, schema: Schema) -> None:
    tree = restore_tree(fields.get(saved, "tree", dict), schema)
    model.adopt(tree, fields.whole(saved, "seed", 0, 2**63))


def _store_member(member: Estimator) -> Saved:
    return _savable()[type(member).__name__][1].store(member)


def _restore_member(member: Estimator, saved: Saved, schema: Schema) -> None:
    _savable()[type(member).__name__][1].restore(member, saved, schema)


MODEL_KINDS = [
    ModelKind(is_plain_tree, _store_one_tree, _restore_one_tree),
    ModelKind(lambda kind: issubclass(kind, LinearLeaves), _store_one_tree, _restore_one_tree),
    ModelKind(
        is_forest,
        partial(store_forest, store_member=_store_member),
        partial(restore_forest, restore_member=_restore_member),
    ),
]


def store_model(model: Estimator) -> Saved:
    name = type(model).__name__
    estimator, kind = _savable().get(name, (None, None))
    if estimator is not type(model) or kind is None:
        raise DataError(f"The saved format cannot express a {name}.")
    assert isinstance(model, TreeEstimator)
    read, plain = model.schema.reading_only(set(model.features_asked())), plain_params(model)
    if hierarchies := plain.get("hierarchies"):  # these list a column's values too
        names = {feature.name for feature in read.features if feature.is_read}
        plain["hierarchies"] = {name: given for name, given in hierarchies.items() if name in names}
    schema = store_schema(read)
    params = {key: _store_param(value) for key, value in plain.items()}
    return {"estimator": name, "params": params, "schema": schema, "fitted": kind.store(model)}


def restore_model(saved: Saved) -> Estimator:
    name = fields.get(saved, "estimator", str)
    if name not in _savable():
        raise DataError(f"The model is a {name[:60]!r}, which this version of dtree does not have.")
    estimator, kind = _savable()[name]
    params, model = fields.get(saved, "params", dict), estimator()
    fields.require(set(params) <= set(model.get_params()), "it has an unknown parameter")
    model.set_params(**{key: _restore_param(value) for key, value in params.items()})
    model.check_params()
    schema = restore_schema(fields.get(saved, "schema", dict))
    fields.require(schema.task == model.task, f"its classes do not suit a {name}")
    kind.restore(model, fields.get(saved, "fitted", dict), schema)
    return model


def plain_params(model: Estimator) -> dict[str, Any]:
    """The parameters in Python's own types. A RandomState becomes the seed that it gave."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.random.RandomState):
            return getattr(model, "seed_", None)
        if isinstance(value, dict):
            return {fields.literal(key): plain(item) for key, item in value.items()}
        if np.ndim(value):
            return [fields.literal(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    return {name: plain(value) for name, value in model.get_params().items()}


def _savable() -> dict[str, tuple[type[Estimator], ModelKind]]:
    return {
        estimator.__name__: (estimator, kind)
        for algorithm in ALGORITHMS.values()
        for estimator in algorithm.estimators
        for kind in MODEL_KINDS
        if kind.covers(estimator)
    }


def _store_param(value: Any) -> Any:
    if isinstance(value, dict):  # JSON's keys are always text, but classes need not be
        if any(type(item) not in (int, float) for item in value.values()):
            return {"keys": list(value), "items": [*map(_store_param, value.values())]}
        return {"keys": list(value), "values": list(value.values())}
    return {"infinite": True} if value == inf else value


def _restore_param(saved: Any, depth: int = 0) -> Any:
    if saved == {"infinite": True}:
        return inf
    if type(saved) is dict:
        keys = values(saved, "keys")
        if "items" in saved:
            items = fields.get(saved, "items", list)
            fields.require(len(items) == len(keys) and depth < 2, "a parameter has the wrong shape")
            return {k: _restore_param(item, depth + 1) for k, item in zip(keys, items, strict=True)}
        return dict(zip(keys, fields.numbers(saved, "values", len(keys)).tolist(), strict=True))
    if type(saved) is list:
        fields.require(dict not in map(type, saved), "a parameter holds the wrong type")
        return [fields.restore_value(item) for item in saved]
    return None if saved is None else fields.restore_value(saved)
