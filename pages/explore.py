"""Explore: what tree do I get, how good is it, and why this split?"""

import streamlit as st

from ui import shell
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.inspector.thresholds import thresholds
from ui.inspector.working import working
from ui.panels import details, members, summary, tree
from ui.panels.boundary import boundary
from ui.panels.export import export
from ui.panels.picture import importances, picture
from ui.panels.previews import depth_previews

TREE_HEIGHT = "clamp(380px, 40vh, 640px)"

_ABOUT_ONE_TREE = working, thresholds, details.rows, details.rules


def render(experiment: Experiment) -> None:
    summary.headline(experiment)
    summary.scores(experiment)
    summary.data_notes(experiment)
    members.member_picker(experiment, members.ON_EXPLORE)
    one = experiment.member

    # The depth curve sits beside the tree, so that both are in view while max depth moves.
    drawing, depth = st.columns([69, 31])
    with drawing, plain_errors():
        picture(one, TREE_HEIGHT)
    gains, plane = st.columns([5, 6], gap="medium")
    with gains, plain_errors():
        tree.gains(one, height=300)
    with plane, plain_errors():
        boundary(experiment, height=330)
    with depth, plain_errors():  # last, as it is the slowest on a large table
        tree.depth_curve(experiment, height=330)

    panels = {
        "Working": working,
        "Thresholds": thresholds,
        "Rows": details.rows,
        "Rules": details.rules,
        "Importances": importances,
        "Confusion matrix": details.confusion,
        "Export": export,
    }
    if experiment.plan.task == "regression":
        del panels["Confusion matrix"]
    if not experiment.tree.schema.numeric:
        del panels["Thresholds"]
    st.html('<div id="working" style="scroll-margin-top: 4rem"></div>')  # the link's target
    tabs = st.tabs(list(panels), key=f"tab_{experiment.plan.task}", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab, plain_errors():
                panel(one if panel in _ABOUT_ONE_TREE else experiment)
    with plain_errors():
        depth_previews(experiment, TREE_HEIGHT)


shell.show(render)
