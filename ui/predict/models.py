"""Which model answers: the sidebar's tree, one built by hand, or one loaded from a file."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from dtree.errors import DataError
from dtree.explain.typical import Profile, profiles, profiles_from_tree
from dtree.export.saved import loads
from dtree.learners.single_tree import TreeEstimator
from ui import state
from ui.cache import MEGABYTE, Cache
from ui.experiment import Experiment
from ui.grow.bench import hand_built
from ui.text import say

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Predictor:
    """A fitted model, with what the page needs to know about it."""

    title: str
    model: TreeEstimator
    key: Hashable  # all that its answers depend on
    form_key: Hashable  # all that its features depend on, so that a row outlasts a knob's turn
    cache: Cache
    experiment: Experiment | None = None  # whose rows it learned from, if they are at hand

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.cache.get((key, self.key), compute)

    @property
    def profiles(self) -> list[Profile]:
        if (experiment := self.experiment) is None:
            return self.cached("profiles", lambda: profiles_from_tree(self.model.tree))
        return self.cache.get(("profiles", self.form_key), lambda: profiles(experiment.train))


def predictors(experiment: Experiment) -> dict[str, Predictor]:
    """Every model on offer. Another source of models is one more entry."""
    keys, plan = experiment.keys, experiment.plan
    title = f"The current {plan.algorithm.label} tree"
    offered = {
        "current": Predictor(
            title, experiment.model, keys.model, keys.rows, plan.source.cache, experiment
        )
    }
    if mine := hand_built(experiment):
        offered["by hand"] = Predictor(
            "Your hand-built tree", mine.model, mine.keys.model, keys.rows, plan.source.cache, mine
        )
    if saved := st.session_state.get("saved_model"):
        offered["saved"] = saved
    return offered


def choose(experiment: Experiment) -> Predictor:
    """The page's first line, with the choice of model once there is one to make."""
    offered = predictors(experiment)
    name = st.session_state.get("model_name")
    name = name if name in offered else "current"
    with st.container(key="intro", horizontal=True, vertical_alignment="center", wrap=False):
        say(
            "Describe a row, see the tree's answer, and find what would change it.", lead="Predict."
        )
        if len(offered) > 1:
            st.selectbox(
                "Model",
                list(offered),
                format_func=lambda name: offered[name].title,
                label_visibility="collapsed",
                width=260,
                **state.bind("model_choice", name, _use),
            )
        loader = st.popover("Load a saved model", type="tertiary", icon=":material/upload_file:")
        loader.file_uploader(
            "A JSON model, saved under Export or with `dtree.save`",
            key="model_file",
            on_change=_take_file,
        )
    with st.container():
        if problem := st.session_state.get("model_problem"):
            say(problem, "problem", lead="That model was not loaded.")
        if offered[name].experiment is None:
            say(
                "A saved model is answering, so the sidebar has no effect here. It holds no rows: "
                "typical values and spreads are guessed from its thresholds.",
                "note",
            )
    return offered[name]


def _use(name: str) -> None:
    st.session_state["model_name"] = name
    st.session_state.pop("model_problem", None)


def _take_file() -> None:
    st.session_state.pop("model_problem", None)
    if (file := st.session_state["model_file"]) is None:
        return
    content = file.getvalue()
    try:
        model = loads(content)
    except DataError as error:
        st.session_state["model_problem"] = str(error)
        return
    key = hashlib.sha256(content).hexdigest()
    st.session_state["saved_model"] = Predictor(file.name, model, key, key, Cache(16 * MEGABYTE))
    _use("saved")
