"""Explore: what tree do I get, how good is it, and why this split?"""

import streamlit as st

from ui import shell
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.panels import details, summary, tree
from ui.panels.boundary import boundary
from ui.panels.export import export


def render(experiment: Experiment) -> None:
    summary.headline(experiment)
    summary.scores(experiment)
    summary.data_notes(experiment)

    # The depth curve sits beside the tree, so that both are in view while max depth moves.
    picture, depth = st.columns([69, 31])
    with picture, plain_errors():
        tree.picture(experiment, height="clamp(380px, 40vh, 640px)")
    gains, plane = st.columns([5, 6], gap="medium")
    with gains, plain_errors():
        tree.gains(experiment, height=300)
    with plane, plain_errors():
        boundary(experiment, height=330)
    with depth, plain_errors():  # last, as it is the slowest on a large table
        tree.depth_curve(experiment, height=330)

    panels = {
        "Rules": details.rules,
        "Confusion matrix": details.confusion,
        "Rows": details.rows,
        "Export": export,
    }
    if experiment.plan.task == "regression":
        del panels["Confusion matrix"]
    tabs = st.tabs(list(panels), key=f"tab_{experiment.plan.task}", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab, plain_errors():
                panel(experiment)


shell.show(render)
