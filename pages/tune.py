"""Tune: how complex should the tree be, and what did pruning cut, and why?"""

import streamlit as st

from ui import shell
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.text import say
from ui.tune.curves import curves
from ui.tune.depths import depths
from ui.tune.early_or_late import early_or_late
from ui.tune.luck import luck
from ui.tune.noise import noise
from ui.tune.replay import replay

PANELS = {
    "Choose a setting": curves,
    "One split is luck": luck,
    "Noisy labels": noise,
    "Scrub through depth": depths,
    "Replay pruning": replay,
    "Prune early or late": early_or_late,
}


def render(experiment: Experiment) -> None:
    say("Find how complex the tree should be, without fooling yourself.", lead="Tune.")
    tabs = st.tabs(list(PANELS), key="tune_tab", on_change="rerun")
    for tab, panel in zip(tabs, PANELS.values(), strict=True):
        if tab.open:
            with tab, plain_errors():
                panel(experiment)


shell.show(render)
