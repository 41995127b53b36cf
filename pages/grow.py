"""Grow: how is the tree built, step by step, and can I do better by hand?"""

import streamlit as st

from ui import shell, state
from ui.experiment import Experiment
from ui.grow import guess
from ui.grow.bench import BY_HAND, REPLAY, WORKSHEET, bench_for, mode, set_mode
from ui.grow.hand import by_hand
from ui.grow.replay import replay
from ui.grow.worksheet import worksheet
from ui.panels.members import member_picker
from ui.text import say

_ONE_OF_MANY = "Each tree of a forest grows alone, on the rows it drew. All below is this tree's."
_STYLE = "<style>.st-key-grow_intro { margin-top: 0.5rem; }</style>"  # clear of the top bar


def render(experiment: Experiment) -> None:
    bench = bench_for(experiment.member)
    st.html(_STYLE)
    with st.container(key="grow_intro", horizontal=True, vertical_alignment="center", wrap=False):
        say("Watch the tree grow one split at a time, or build your own.", lead="Grow.")
        if mode() != WORKSHEET:
            guess.switch(bench)
        st.segmented_control(
            "Mode",
            [REPLAY, BY_HAND, WORKSHEET],
            label_visibility="collapsed",
            **state.bind("grow_mode", mode(), set_mode),
        )
    if mode() == REPLAY:
        member_picker(experiment, _ONE_OF_MANY)
        replay(experiment.member, bench)
    elif mode() == BY_HAND:
        by_hand(experiment, bench)
    else:
        worksheet(experiment)


shell.show(render)
