"""The Export tab."""

import streamlit as st

from dtree.export.picture import export_graphviz
from dtree.export.text import export_text
from ui.experiment import Experiment
from ui.text import say


def export(experiment: Experiment) -> None:
    model = experiment.model
    with st.container(horizontal=True):
        st.download_button(
            "Tree as text", lambda: export_text(model), "tree.txt", on_click="ignore"
        )
        st.download_button(
            "Graphviz DOT", lambda: export_graphviz(model), "tree.dot", on_click="ignore"
        )
    say("For a picture, use the SVG and PNG buttons on the tree.", "caption")
