"""Stepping and playing through a sequence: the same buttons and slider wherever there is one."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from time import monotonic
from uuid import uuid4

import streamlit as st

from ui import state

SECONDS_PER_STEP = 1.5


@dataclass
class Player:
    about: Hashable
    step: int = 0
    playing: bool = False
    slider: str = field(default_factory=lambda: uuid4().hex)  # its widget key

    def slide(self, step: int) -> None:
        self.step, self.playing = step, False

    def jump(self, step: int, playing: bool = False) -> None:
        """The slider is made anew, or a rerun already on its way would bring its old step back."""
        self.slide(step)
        self.playing, self.slider = playing, uuid4().hex

    def controls(
        self,
        name: str,
        steps: range,
        noun: str,
        skips: Mapping[str, int | None] | None = None,
        can_play: bool = True,
    ) -> int:
        """Draw the controls and return the step. `skips` are more buttons, as label: step."""
        first, last = steps[0], steps[-1]
        step = min(max(self.step, first), last)
        self.playing &= can_play and step < last

        def button(label: str, icon: str, to: int | None) -> None:
            st.button(
                label,
                key=f"{name}_{label.lower().replace(' ', '_')}",
                icon=f":material/{icon}:",
                disabled=to is None or to == step or to not in steps,
                on_click=self.jump,
                args=(to,),
            )

        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            button("Start", "first_page", first)
            button("Back", "chevron_left", step - 1)
            st.button(
                "Pause" if self.playing else "Play",
                key=f"{name}_play",
                type="primary",
                icon=":material/pause:" if self.playing else ":material/play_arrow:",
                disabled=not can_play or first == last,
                width=100,
                on_click=self.jump,
                args=(step, False) if self.playing else (step + 1 if step < last else first, True),
            )
            button("Next", "chevron_right", step + 1)
            for label, to in (skips or {}).items():
                button(label, "keyboard_double_arrow_right", to)
            button("End", "last_page", last)
            if first < last:
                st.space("xxsmall")
                st.slider(
                    noun.capitalize(),
                    first,
                    last,
                    format=f"{noun} %d of {last}",
                    label_visibility="collapsed",
                    **state.bind(self.slider, step, self.slide),
                )
        return step

    def play_on(self) -> None:
        """Call it once the step is drawn.

        The browser's timer asks for the next step, so no thread waits and Pause answers at once.
        """
        step, drawn = self.step, monotonic()

        @st.fragment(run_every=SECONDS_PER_STEP)
        def tick() -> None:
            if self.playing and monotonic() - drawn > SECONDS_PER_STEP / 2:
                self.jump(step + 1, playing=True)
                st.rerun()

        if self.playing:
            tick()


def player_for(name: str, about: Hashable, opening_step: int = 0) -> Player:
    """The visitor's place in a sequence, which starts afresh when it is about something else."""
    player: Player | None = st.session_state.get(f"{name}_player")
    if player is None or player.about != about:
        player = st.session_state[f"{name}_player"] = Player(about, opening_step)
    return player
