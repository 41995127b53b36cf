"""The one or two features that this page's boundaries are drawn over."""

import streamlit as st

from ui import state
from ui.experiment import Experiment
from ui.panels.axes import axis_names, chart_axes


def choose_axes(experiment: Experiment) -> tuple[int, ...]:
    """Explore's choice, with the widgets to change it where there is anything to choose."""
    plan, names = experiment.plan, axis_names(experiment)
    only = plan.trained_features != plan.features
    if len(plan.features) > 2 or len(plan.features) > len(names):
        for side, name in enumerate(names):

            def choose(new: str, side: int = side) -> None:
                axes = list(names[::-1] if new in names else names)  # the other's feature: swap
                axes[side] = new
                state.change(axes=tuple(axes), axes_only=only)

            label = ("Across", "Up")[side]
            bound = state.bind(f"tune_axis_{side}", name, choose)
            st.selectbox(label, plan.features, width=190, **bound)
        st.toggle(
            "Train on these only",
            help="Grow the trees from the chart's features alone, so that the chart shows all of "
            "a tree and not a slice of it.",
            **state.bind("axes_only", only, lambda on: state.change(axes=names, axes_only=on)),
        )
    return chart_axes(experiment)
