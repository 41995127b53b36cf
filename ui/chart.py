"""Showing a Plotly figure, the same way everywhere."""

from collections.abc import Callable, Hashable

import streamlit as st
from plotly.graph_objects import Figure

from ui.experiment import Experiment

_CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "resetScale2d"]],
    "toImageButtonOptions": {"scale": 2},
}


def chart(
    experiment: Experiment,
    name: str,
    depends_on: Hashable,
    build: Callable[[], Figure],
    height: int,
) -> None:
    """Build the figure only when what it depends on is new."""
    figure = experiment.cached(("figure", name, depends_on), lambda: _finished(build()))
    st.plotly_chart(figure, key=f"chart_{name}", height=height, config=_CONFIG)


def _finished(figure: Figure) -> Figure:
    """Streamlit calls `to_dict` on every rerun, and that deep copy is most of a chart's cost."""
    spec = figure.to_dict()
    figure.to_dict = lambda: spec
    return figure
