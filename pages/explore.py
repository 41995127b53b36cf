"""Explore: what tree do I get, how good is it, and why this split?"""

from functools import partial

import streamlit as st

from ui import shell
from ui.choices import EXPLORE_TAB
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.inspector.thresholds import thresholds
from ui.inspector.working import working
from ui.panels import details, members, summary, tree
from ui.panels.boundary import boundary
from ui.panels.export import export
from ui.panels.picture import importances, picture
from ui.panels.previews import depth_previews

TREE_HEIGHT = "clamp(380px, 100vh - 700px, 640px)"  # what the scores and the two charts leave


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
        "working": partial(working, one),
        "thresholds": partial(thresholds, one),
        "rows": partial(details.rows, one),
        "rules": partial(details.rules, one),
        "importances": partial(importances, experiment),
        "confusion": partial(details.confusion, experiment),
        "export": partial(export, experiment),
    }
    if experiment.plan.task == "regression":
        del panels["confusion"]
    if not experiment.tree.schema.numeric:
        del panels["thresholds"]
    st.html('<div id="working" style="scroll-margin-top: 4rem"></div>')  # the link's target
    EXPLORE_TAB.tabs(panels)
    with plain_errors():
        depth_previews(experiment, TREE_HEIGHT)


shell.show(render, spare_sidebar=True)
