"""The lessons of data/lessons.toml: the list, starting one, and the card that shows its steps."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

import streamlit as st

from dtree.paths import DATA_DIR
from ui.links import session
from ui.links.reading import read
from ui.text import say


@dataclass(frozen=True)
class Lesson:
    name: str  # stable: it appears in links
    title: str
    page: str
    link: str  # a URL's query
    steps: list[str]


LESSONS = {
    name: Lesson(name, **entry)
    for name, entry in tomllib.loads((DATA_DIR / "lessons.toml").read_text("utf-8")).items()
}


def start(name: str, changes: Sequence[tuple[str, str]] = ()) -> None:
    """Call it before any widget is drawn. The shell then goes to `destination()`."""
    lesson = LESSONS[name]
    link, faults = read((dict(parse_qsl(lesson.link)) | dict(changes)).items())
    session.follow(replace(link, lesson=name), faults)
    st.session_state.update(lesson_step=0, lesson_page=lesson.page, lessons_open=False)


def destination() -> str | None:
    """The page of a lesson that has just been started, once."""
    return str(st.session_state.pop("lesson_page", "")) or None


def menu() -> None:
    panel = st.popover(
        "Lessons", icon=":material/school:", type="primary", key="lessons_open", on_change="rerun"
    )
    if not panel.open:
        return
    with panel, st.container(key="lesson_list", gap=None):
        say("Each sets up a table and a tree, and says what to try.")
        for number, (name, lesson) in enumerate(LESSONS.items(), start=1):
            label = f"**{number}**&ensp;{lesson.title}"
            st.button(label, key=f"start_{name}", type="tertiary", on_click=start, args=(name,))
        say("Your upload is kept. Any edits to the lesson's own table are undone.", "caption")


def card() -> None:
    """One step at a time, so that the page's main picture stays on the first screen."""
    if not (lesson := LESSONS.get(st.session_state.get("lesson") or "")):
        return
    step, count = st.session_state.get("lesson_step", 0), len(lesson.steps)
    with st.container(key="lesson_card", horizontal=True, vertical_alignment="center"):
        say(lesson.steps[step], lead=f"{lesson.title}, step {step + 1} of {count}.")
        with st.container(horizontal=True, width="content", gap="xsmall", wrap=False):
            _button("Back", "lesson_back", step == 0, lesson_step=max(step - 1, 0))
            last = count - 1
            _button("Next", "lesson_next", step == last, lesson_step=min(step + 1, last))
            _button("Close", "lesson_close", False, lesson=None)


def _button(label: str, key: str, disabled: bool, **changes: object) -> None:
    st.button(label, key=key, disabled=disabled, on_click=lambda: st.session_state.update(changes))
