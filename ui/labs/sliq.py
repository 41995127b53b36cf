"""How does SLIQ find every leaf's split in one pass over each list?"""

from collections.abc import Hashable

import streamlit as st

from dtree.errors import DataError
from dtree.explain.sliq_scan import ScanReplay, excerpt
from dtree.plots.sliq_scan import STYLE, scan_html
from ui import state
from ui.experiment import Experiment
from ui.labs.lab import Lab
from ui.settings import Settings
from ui.text import say


def render(experiment: Experiment) -> None:
    train, key = experiment.train, experiment.keys.rows
    try:
        replay = experiment.cached(("sliq_scan", key), lambda: ScanReplay(excerpt(train)))
    except DataError as error:
        say(str(error), "note")
        return
    level, step = _position(replay, key)
    moment = replay.levels[level][step]
    say(moment.story, lead=f"Level {level + 1}.")
    st.html(STYLE)
    st.html(scan_html(replay, moment))
    say("N1, N2… name the nodes. ✓ marks a leaf that is closed: it will not be split.", "caption")
    if replay.data.X.shape != train.X.shape:
        say(
            f"To fit the screen, this scans {len(replay.data)} of the {len(train):,} training rows "
            f"and {len(replay.lists)} of the {train.X.shape[1]:,} features.",
            "caption",
        )


def _position(replay: ScanReplay, key: Hashable) -> tuple[int, int]:
    """The level and its step. Every level has as many steps, and another table starts afresh."""
    n_steps, n_rows = len(replay.levels[0]), len(replay.data)
    last = len(replay.levels) * n_steps - 1
    about, index = st.session_state.get("sliq_at", (None, 0))
    index = index if about == key else 0
    level, step = divmod(index, n_steps)

    def go(to: int) -> None:
        st.session_state["sliq_at"] = key, to

    list_end = index + 1 + (n_rows - 2 - step) % n_rows if step < n_steps - 2 else index + 1
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, label, icon, to in (
            ("back", "Back", "chevron_left", index - 1),
            ("next", "Next", "chevron_right", index + 1),
            ("list", "Finish a list", "keyboard_double_arrow_right", list_end),
            ("level", "Next level", "last_page", (level + 1) * n_steps),
        ):
            st.button(
                label,
                key=f"sliq_{name}",
                type="primary" if name == "next" else "secondary",
                icon=f":material/{icon}:",
                disabled=not 0 <= to <= last,
                on_click=go,
                args=(to,),
            )
        st.slider(
            "Step",
            1,
            last + 1,
            format=f"step %d of {last + 1}",
            label_visibility="collapsed",
            **state.bind("sliq_step", index + 1, lambda number: go(number - 1)),
        )
    return level, step


LAB = Lab(
    "sliq",
    "SLIQ: one scan of each list per level",
    "Each attribute has a list of values and rows, made once and never split up. Every entry "
    "looks up its class and leaf in the class list, and updates that leaf's histogram. Go on "
    "to a level with several open leaves, and see one pass serve them all.",
    Settings(dataset="weather_numeric", algorithm="sliq", max_depth=None, test_share=0.0),
    render,
)
