"""The tree's predictions over one or two features, and the choice of those features."""

from functools import partial

import streamlit as st

from dtree.explain.plane import default_axes
from dtree.plots.boundary import model_figure
from ui import state
from ui.chart import chart
from ui.experiment import Experiment
from ui.text import say

_NO_FEATURE = 0  # no column's name, since names are text


def boundary(experiment: Experiment, height: int) -> None:
    plan, tree, keys = experiment.plan, experiment.tree, experiment.keys
    # From the uncut tree, so that the chart keeps its axes while max depth moves.
    names = plan.axes or experiment.cached(
        ("axes", keys.growth),
        lambda: tuple(tree.schema.names[i] for i in default_axes(experiment.grown.tree)),
    )
    axes = tuple(map(tree.schema.names.index, names))
    plane = experiment.plane(axes)
    title = "Decision boundary" if plan.task == "classification" else "Predictions"
    with st.container(horizontal=True, vertical_alignment="center"):
        say(f"{title} (a slice)" if plane.held else title, "heading")
        if len(plan.features) > len(names):
            st.toggle(
                "Train on these two only" if len(names) == 2 else "Train on this one only",
                help="Grow the tree from the chart's features alone, so that the chart shows the "
                "whole tree and not a slice of it.",
                **state.bind(
                    "axes_only",
                    plan.trained_features != plan.features,
                    lambda on: state.change(axes=names, axes_only=on),
                ),
            )
    if len(plan.features) > 1:
        axis_pickers(experiment, names)
    one, model = experiment.member, experiment.forest or experiment.model
    node = one.node.id
    key = one.keys.model if node else keys.model, axes, node
    chart(experiment, "boundary", key, lambda: model_figure(model, plane, node), height)
    if caption := plane.caption():
        say(caption, "caption")


def axis_pickers(experiment: Experiment, names: tuple[str, ...]) -> None:
    plan = experiment.plan
    current: list[str | int] = [*names, _NO_FEATURE][:2]  # type: ignore[assignment]

    def choose(side: int, new: str | int) -> None:
        if new != _NO_FEATURE and new not in plan.features:
            return  # A browser that is a step behind sends the last table's choice.
        pair = current[::-1] if new in current else current.copy()  # the other's feature: swap
        pair[side] = new
        axes = tuple(name for name in pair if isinstance(name, str))
        state.change(axes=axes, axes_only=plan.trained_features != plan.features)

    across, up = st.columns(2)
    across.selectbox(
        "Across",
        plan.features,
        icon=":material/east:",
        label_visibility="collapsed",
        **state.bind("axis_across", current[0], partial(choose, 0)),
    )
    up.selectbox(
        "Up",
        [*plan.features, _NO_FEATURE],
        format_func=lambda name: "(the target)" if name == _NO_FEATURE else name,
        icon=":material/north:",
        label_visibility="collapsed",
        **state.bind("axis_up", current[1], partial(choose, 1)),
    )
