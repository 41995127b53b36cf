"""The lab of linear leaves: lines beside steps, updated as rows arrive."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from time import monotonic

import streamlit as st

from dtree.explain.arrivals import MAX_ROWS, N_TREES, Arrivals, Moment
from dtree.plots.arrivals import Kind, fit_figure
from dtree.wording import counted, format_number
from ui import state
from ui.chart import chart
from ui.errors import plain_errors
from ui.experiment import Experiment
from ui.labs.lab import Lab
from ui.settings import Settings
from ui.text import say

SECONDS_PER_STEP = 1.0
_TITLES: dict[Kind, str] = {
    "steps": "A mean in each leaf",
    "lines": "A line in each leaf",
    "forest": f"Forest of {N_TREES} such trees",
}


@dataclass
class _Player:
    rows: Hashable
    step: int = 0
    playing: bool = False

    def jump(self, step: int, playing: bool = False) -> None:
        self.step, self.playing = step, playing


def render(experiment: Experiment) -> None:
    schema = experiment.train.schema
    if schema.classes or not schema.numeric:
        say(
            "This lab draws lines, so it needs a numeric target and a numeric feature. Choose a "
            "table such as Diabetes in the sidebar, or switch back to the lab's own.",
            "note",
        )
        return
    player = st.session_state.get("rlse_player")
    if player is None or player.rows != experiment.keys.rows:
        player = st.session_state["rlse_player"] = _Player(experiment.keys.rows)
    controls, pictures = st.container(), st.container()
    choices = _choices(experiment)
    key = experiment.keys.rows, choices
    with pictures, plain_errors():
        arrivals = experiment.cached(
            ("arrivals", key), lambda: Arrivals.of(experiment.train, experiment.test, *choices)
        )
        step = player.step = min(player.step, arrivals.n_steps)
        player.playing &= step < arrivals.n_steps
        with controls:
            _controls(player, arrivals.n_steps)
        moment = experiment.cached(("arrived", key, step), lambda: arrivals.at(step))
        judges = "training" if experiment.test is None else "test"
        for column, (kind, title) in zip(st.columns(3), _TITLES.items(), strict=True):
            with column:
                say(f"{judges} RMSE {format_number(getattr(moment, kind).rmse)}", lead=f"{title}:")
                build = partial(fit_figure, moment, kind, arrivals.rows.y)
                chart(experiment, f"rlse_{kind}", (key, step), build, 320)
        _story(moment, len(arrivals.rows))
        if player.playing:
            _play(player, step)
    say(
        "RMSE is the typical error, so lower is better. The first two charts share one tree. All "
        f"three use only the feature drawn, and at most {MAX_ROWS:,} rows.",
        "caption",
    )


def _choices(experiment: Experiment) -> tuple[int, int, float]:
    schema = experiment.train.schema
    names = [schema.names[position] for position in schema.numeric]
    left, middle, right = st.columns(3)
    name = left.selectbox("Feature", names, key="rlse_feature")
    depth = middle.slider("Depth of the trees", 0, 4, 2, key="rlse_depth")
    forgetting = right.slider(
        "Forgetting factor",
        0.5,
        1.0,
        1.0,
        key="rlse_forgetting",
        help="Below 1, a line heeds the latest rows of its leaf most. The means forget nothing.",
    )
    return schema.names.index(name), depth, forgetting


def _controls(player: _Player, last: int) -> None:
    step = player.step

    def button(label: str, icon: str, to: int) -> None:
        st.button(
            label,
            key=f"rlse_{label.lower()}",
            icon=f":material/{icon}:",
            disabled=to == step or not 0 <= to <= last,
            on_click=player.jump,
            args=(to,),
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        button("Start", "first_page", 0)
        st.button(
            "Pause" if player.playing else "Play",
            key="rlse_play",
            type="primary",
            icon=":material/pause:" if player.playing else ":material/play_arrow:",
            width=100,
            on_click=player.jump,
            args=(step, False) if player.playing else (step + 1 if step < last else 0, True),
        )
        button("Next", "chevron_right", step + 1)
        button("End", "last_page", last)
        bound = state.bind("rlse_step", step, player.jump)
        st.slider("Steps taken", 0, last, label_visibility="collapsed", **bound)


def _play(player: _Player, step: int) -> None:
    drawn = monotonic()

    @st.fragment(run_every=SECONDS_PER_STEP)
    def tick() -> None:
        if player.playing and monotonic() - drawn > SECONDS_PER_STEP / 2:
            player.jump(step + 1, playing=True)
            st.rerun()

    tick()


def _story(moment: Moment, n_rows: int) -> None:
    schema, lead = moment.tree.schema, f"{len(moment.seen):,} of {n_rows:,} rows."
    if moment.n_new:
        say(
            "★ marks what just arrived. Only its own leaf moved, from the dotted line.",
            lead=lead,
        )
    else:
        say("These chose the splits. Press Next or Play to let the others arrive.", lead=lead)
    for node in moment.tree.walk():
        if model := node.model:
            where = " and ".join(condition.describe(schema) for condition in node.rule)
            text = f"{model.describe(schema, 4)} ({counted(model.n_rows, 'row')})"
            say(text + " ★" * (node.id in moment.touched), lead=f"{where or 'Everywhere'}:")


LAB = Lab(
    "rlse",
    "Linear leaves: lines instead of steps",
    "An ordinary regression tree answers with a step for each leaf; this one fits a line there. "
    "Press Play: each new row tilts only its own leaf's line, by recursive least squares, and "
    "nothing is refitted. The forest averages many such trees, which softens the jumps.",
    Settings(dataset="sine", test_share=0.25),
    render,
)
