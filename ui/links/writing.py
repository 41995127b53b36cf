"""From an experiment to a URL's query. Only what differs from the default is written."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from dtree.table.datasets import DATASETS
from ui.compare.contenders import Contender
from ui.links.link import CHOICES, ORDER, OWN_TABLE, SET_APART, Link, spell
from ui.plan import Plan
from ui.settings import Settings
from ui.sources import bundled


def shareable(plan: Plan) -> Settings:
    """The settings that are in force, less everything that tells of a visitor's own table."""
    settings = plan.settings
    knobs = {k: v for k, v in plan.learner.changed_params().items() if k not in SET_APART}
    settings = replace(settings, algorithm=plan.algorithm.name, knobs=knobs)
    if plan.source.key not in DATASETS:
        private = dict.fromkeys(("target", "task", "features", "axes", "weight", "key"))
        settings = replace(settings, orders={}, all_classes=False, **private)  # type: ignore[arg-type]
        return replace(settings, dataset=OWN_TABLE, axes_only=False, member=0, node=())
    return replace(
        settings,
        dataset=plan.source.key,
        target=None if plan.target == plan.source.target else plan.target,
        features=settings.features and (plan.features or settings.features),
        axes=settings.axes if settings.axes == plan.axes else None,
        weight=plan.roles.weight,
        key=plan.roles.key,
        orders=_shipped_orders(plan),
        all_classes=False,
    )


def _shipped_orders(plan: Plan) -> dict[str, tuple[str, ...]]:
    """Without the values that a visitor typed in."""
    shipped = bundled(plan.source.key)
    orders = {
        name: tuple(value for value in order if value in shipped.categories(name))
        for name, order in plan.roles.orders.items()
    }
    return {name: order for name, order in orders.items() if order}


def write(link: Link) -> str:
    ours = _spelt(link.settings)
    usual = _spelt(Settings().changed(dataset=link.settings.dataset)) | {"data": Settings().dataset}
    if link.lesson:  # A lesson's name without a table's would mean "start it afresh".
        del usual["data"]
    query = {key: text for key, text in ours.items() if text != usual.get(key)}
    query |= {key: name for key, name in link.views.items() if name != CHOICES[key].default}
    if link.contenders is not None:
        query["vs"] = _listed(map(_contender, link.contenders))
    query |= {"pair": _listed(link.pair or None), "lesson": link.lesson}
    return urlencode({key: text for key, text in query.items() if text is not None}, safe=",:")


def _spelt(settings: Settings) -> dict[str, str | None]:
    return {
        "data": settings.dataset,
        "target": settings.target,
        "task": settings.task,
        "features": _listed(settings.features),
        "weight": settings.weight,
        "key": settings.key,
        **{ORDER + name: _listed(order) for name, order in settings.orders.items()},
        "algo": settings.algorithm,
        "depth": spell(settings.max_depth),
        **_knobs(settings.knobs),
        "test": spell(round(settings.test_share * 100)),
        "noise": spell(round(settings.label_noise * 100)),
        "seed": spell(settings.seed),
        "axes": _listed(settings.axes),
        "axes_only": spell(settings.axes_only),
        "member": spell(settings.member + 1),
        "node": ".".join(map(str, settings.node)),
    }


def _knobs(knobs: Mapping[str, Any]) -> dict[str, str]:
    return {name: spell(knobs[name]) for name in sorted(knobs)}


def _contender(contender: Contender) -> str:
    knobs = (f"{name}:{text}" for name, text in _knobs(contender.knobs).items())
    return "~".join((contender.algorithm, *knobs))


def _listed(names: Iterable[str] | None) -> str | None:
    return None if names is None else ",".join(names)
