"""The sidebar: one experiment, shared by all pages."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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
