"""The sidebar: one experiment, shared by all pages."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui import state
from ui.plan import Plan
from ui.sidebar.data import column_controls, hold_out_controls, source_controls
from ui.sidebar.learner import learner_controls


def sidebar(plan: Plan) -> DeltaGenerator:
    """Returns the place for `depth_controls`, which are drawn with the page."""
    source_controls(plan)
    column_controls(plan)
    with st.container():  # Its length varies, and what follows must not shift.
        depth_slot = learner_controls(plan)
    hold_out_controls(plan)
    return depth_slot


def what_it_shows() -> tuple[object, ...]:
    """While this stays the same, the sidebar in the browser is still true."""
    rest = replace(state.settings(), node=(), max_depth=None)
    return rest, state.source(), state.upload(), state.refusal()
