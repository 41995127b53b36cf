"""What a visitor has done on the Grow page, kept apart for each table and way of growing."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import cast

import streamlit as st

from dtree.explain.by_hand import HandTree, History, Path, why_not_by_hand
from dtree.explain.node import Explanation, explain_search
from dtree.explain.node_search import NodeSearch
from dtree.explain.replay import Replay
from dtree.learners.cart import CARTClassifier, CARTRegressor
from dtree.plots.render import digest
from dtree.tree.tree import Tree
from ui.experiment import Experiment
from ui.player import Player

_MOST_BENCHES = 8


@dataclass
class Bench(Player):
    """A player of the replay, `about` the training rows."""

    selected: Path | None = None  # None follows the replay
    history: History | None = None
    drafts: dict[Hashable, object] = field(default_factory=dict)  # guesses and unmade choices
    note: str = ""  # about the last edit, shown once

    def slide(self, step: int) -> None:
        super().slide(step)
        self.selected = None

    def edit(self, version: HandTree, at: Path) -> None:
        history = self.history
        self.history = history.then(version, at) if history else History(((version, at),))
        self.selected = at


def _benches() -> dict[Hashable, Bench]:
    return cast(dict[Hashable, Bench], st.session_state.setdefault("benches", {}))


def bench_for(experiment: Experiment) -> Bench:
    """The growth key leaves out max depth, and holds the data, the hold-out and the criterion."""
    benches, keys = _benches(), experiment.keys
    benches[keys.growth] = bench = benches.pop(keys.growth, None) or Bench(keys.rows)
    if len(benches) > _MOST_BENCHES:
        others = list(benches)[:-1]
        del benches[min(others, key=lambda key: benches[key].history is not None)]
    return bench


def built_otherwise(experiment: Experiment) -> bool:
    """Whether these rows have a hand-built tree, but only under other settings of the learner."""
    built = [key for key, b in _benches().items() if b.history and b.about == experiment.keys.rows]
    return bool(built) and experiment.keys.growth not in built


def hand_built(experiment: Experiment) -> Experiment | None:
    bench = _benches().get(experiment.keys.growth)
    return showing(experiment, bench.history.now.tree) if bench and bench.history else None


def replay_of(experiment: Experiment) -> Replay:
    key = "replay", experiment.keys.model
    return experiment.cached(key, lambda: Replay.of(experiment.model, experiment.grown))


def obstacle(experiment: Experiment) -> str | None:
    key = "why not by hand", experiment.keys.growth
    return experiment.cached(key, lambda: why_not_by_hand(experiment.model, experiment.grown))


def showing(experiment: Experiment, tree: Tree, selected: Path = ()) -> Experiment:
    """The experiment with another tree as its model, so that every panel can show that tree."""
    plan, model = experiment.plan, experiment.model.with_params()
    if not model.answers_by_leaf:  # a part of its tree can only answer as a plain tree does
        model = CARTClassifier() if tree.schema.classes else CARTRegressor()
    key = experiment.keys.growth, digest(tree), hash(tree.reason.tobytes())
    return replace(
        experiment,
        plan=replace(plan, settings=replace(plan.settings, node=selected)),
        keys=replace(experiment.keys, any_depth=key, model=key),
        model=model.adopt(tree, experiment.grown.seed),
    )


def search_at(view: Experiment) -> NodeSearch | None:
    key = "grow search", view.node_key
    return view.cached(key, lambda: NodeSearch.of(view.model, view.train, view.node.id))


def explanation_at(view: Experiment) -> Explanation:
    key = "grow explanation", view.keys.model, repr(view.model), view.node.path
    return view.cached(key, lambda: explain_search(view.model, view.node.id, search_at(view)))
