"""From a URL's query to an experiment. What is valid is kept, and each other part gets a note."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from dtree.errors import DataError
from dtree.explain.checks.offers import can_be_weight
from dtree.learners import ALGORITHMS, algorithms_for
from dtree.learners.knobs import Knob
from dtree.table.datasets import DATASETS
from dtree.table.roles import COPIES, choose_columns
from dtree.table.schema import Task
from ui.compare.contenders import LETTERS, MOST, Contender
from ui.links.link import CHOICES, LARGEST, ORDER, OWN_TABLE, SET_APART, Link, parse
from ui.plan import Plan
from ui.settings import MOST_NOISE_PERCENT, MOST_TEST_PERCENT, Settings
from ui.sources import bundled

MOST_DEPTH = 1_000
_MOST_QUOTED = 60


def read(pairs: Iterable[tuple[str, str]], lessons: Collection[str] = ()) -> tuple[Link, list[str]]:
    """The link, and for each part that was left out, that part and the reason."""
    query = _Query(pairs)
    settings = _roles(query, _table(query))
    plan = Plan.of(settings, bundled(settings.dataset))
    settings = _sampling(query, _learner(query, settings, plan.task))
    settings = _selection(query, settings, plan)
    named = {key: query.one_of(key, choice.options, "view") for key, choice in CHOICES.items()}
    link = Link(
        settings,
        {key: name for key, name in named.items() if name},
        _contenders(query, plan.task),
        _pair(query),
        query.one_of("lesson", lessons, "lesson"),
    )
    for key, text in query.left.items():
        query.refuse(key, text, f"neither a link nor {ALGORITHMS[settings.algorithm].label} has it")
    return link, query.faults


class _Query:
    """The keys that have not been read yet, and the faults found so far."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.left: dict[str, str] = {}
        self.faults: list[str] = []
        for key, text in pairs:
            if self.left.setdefault(key, text) != text:
                self.refuse(key, text, "given twice, so the first counts")

    def refuse(self, key: str, text: str, why: str) -> None:
        part = f"{key}={text}"
        self.faults.append(f"{part[:_MOST_QUOTED]}{'…' * (len(part) > _MOST_QUOTED)} ({why})")

    def one_of(self, key: str, names: Collection[str], noun: str) -> Any:
        if (text := self.left.pop(key, None)) is None or text in names:
            return text
        self.refuse(key, text, f"no such {noun}")
        return None

    def whole(self, key: str, usual: Any, most: int, least: int = 0) -> Any:
        if (text := self.left.pop(key, None)) is None:
            return usual
        if type(number := parse(text)) is int and least <= number <= most:
            return number
        self.refuse(key, text, f"not a whole number from {least} to {most:,}")
        return usual

    def columns(
        self, key: str, known: Collection[str], noun: str = "feature"
    ) -> tuple[str, ...] | None:
        if (text := self.left.pop(key, None)) is None:
            return None
        names = dict.fromkeys(text.split(","))
        for name in names:
            if name not in known:
                self.refuse(key, name, f"no such {noun}")
        return tuple(name for name in names if name in known) or None

    def allows(self, knob: Knob, key: str, text: str) -> bool:
        try:
            knob.check(parse(text))
        except ValueError:
            spans = " or ".join(map(str, knob.spans))
            self.refuse(key, text, f"not {spans}" if spans else "no such choice")
            return False
        return True


def _table(query: _Query) -> Settings:
    if query.left.get("data") == OWN_TABLE:
        why = "an uploaded table is never in a link: upload it again in the sidebar"
        query.refuse("data", query.left.pop("data"), why)
    name = query.one_of("data", DATASETS, "dataset") or Settings().dataset
    source = bundled(name)
    columns = list(source.frame.columns)
    target = query.one_of("target", columns, "column")
    predicted = target or source.target
    if task := query.one_of("task", ("classification", "regression"), "task"):
        try:
            choose_columns(source.frame, predicted, columns, task)
        except DataError:
            query.refuse("task", task, "it does not suit the target")
            task = None
    features = query.columns("features", set(columns) - {predicted})
    return Settings().changed(dataset=name, target=target, task=task, features=features)


def _roles(query: _Query, settings: Settings) -> Settings:
    source = bundled(settings.dataset)
    others = [name for name in source.frame.columns if name != (settings.target or source.target)]
    weights = [
        n for n in others if n == query.left.get("weight") and can_be_weight(source.frame[n])
    ]
    orders = {
        name: query.columns(ORDER + name, source.categories(name), "category")
        for name in others
        if ORDER + name in query.left
    }
    return replace(
        settings,
        weight=query.one_of("weight", weights, "column of weights"),
        key=query.one_of("key", (COPIES, *others), "column"),
        orders={name: order for name, order in orders.items() if order},
    )


def _learner(query: _Query, settings: Settings, task: Task) -> Settings:
    name = query.one_of("algo", algorithms_for(task), f"algorithm for {task}") or settings.algorithm
    if query.left.get("depth") == "none":
        depth = parse(query.left.pop("depth"))
    else:
        depth = query.whole("depth", settings.max_depth, MOST_DEPTH)
    knobs = {}
    for key, knob in _knobs_of(name, task).items():
        text = None if key in SET_APART else query.left.pop(key, None)
        if text is not None and query.allows(knob, key, text):
            knobs[key] = parse(text)
    return replace(settings, algorithm=name, max_depth=depth, knobs=knobs)


def _sampling(query: _Query, settings: Settings) -> Settings:
    return replace(
        settings,
        test_share=query.whole("test", round(settings.test_share * 100), MOST_TEST_PERCENT) / 100,
        label_noise=query.whole("noise", 0, MOST_NOISE_PERCENT) / 100,
        seed=query.whole("seed", settings.seed, LARGEST),
    )


def _selection(query: _Query, settings: Settings, plan: Plan) -> Settings:
    axes = query.columns("axes", plan.features)
    if axes and len(axes) > 2:
        query.refuse("axes", ",".join(axes[2:]), "a chart has two axes")
    text = query.left.pop("node", "")
    path = tuple(map(parse, text.split("."))) if text else ()
    if len(path) > MOST_DEPTH or not all(type(branch) is int and branch >= 0 for branch in path):
        query.refuse("node", text, "not a path such as 1.0")
        path = ()
    return replace(
        settings,
        axes=axes and axes[:2],
        axes_only=query.one_of("axes_only", ("true", "false"), "choice") == "true",
        member=query.whole("member", 1, LARGEST, least=1) - 1,
        node=path,
    )


def _contenders(query: _Query, task: Task) -> tuple[Contender, ...] | None:
    if (text := query.left.pop("vs", None)) is None:
        return None
    entries = text.split(",") if text else []
    if len(entries) > MOST:
        query.refuse("vs", ",".join(entries[MOST:]), f"there is room for {MOST} contenders")
    found = [each for entry in entries[:MOST] if (each := _contender(query, entry, task))]
    return tuple(found) if found or not entries else None


def _contender(query: _Query, entry: str, task: Task) -> Contender | None:
    name, *parts = entry.split("~")
    if name not in algorithms_for(task):
        query.refuse("vs", name, f"no such algorithm for {task}")
        return None
    knobs, values = _knobs_of(name, task), {}
    for key, _, text in (part.partition(":") for part in parts):
        if key not in knobs:
            query.refuse("vs", f"{name}~{key}", "no such knob")
        elif query.allows(knobs[key], f"vs={name}~{key}", text):
            values[key] = parse(text)
    return Contender(name, values)


def _pair(query: _Query) -> tuple[str, ...]:
    if (text := query.left.pop("pair", None)) is None:
        return ()
    letters = tuple(text.split(","))
    if len(letters) == 2 and set(letters) <= {*LETTERS, ""}:
        return letters
    query.refuse("pair", text, "not two letters such as A,C")
    return ()


def _knobs_of(algorithm: str, task: Task) -> dict[str, Knob]:
    kind = ALGORITHMS[algorithm].estimator(task)
    assert kind
    return kind.knobs()
