"""What surrounds every page: navigation, the sidebar, the fit, and plain words for any failure."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree.errors import DataError
from dtree.learners.forest import Forest
from dtree.paths import APP_DIR
from ui import lessons, state
from ui.errors import plain_errors
from ui.experiment import Experiment, UnfitTestFileError
from ui.links import session
from ui.links.reading import read
from ui.links.share import share
from ui.links.writing import write
from ui.panels.no_tree import no_tree
from ui.panels.summary import noise_note
from ui.plan import Plan
from ui.progress import progress_bar, spinner
from ui.sidebar import sidebar, what_it_shows
from ui.sidebar.learner import depth_controls
from ui.text import say

# Each is a file's stem, its URL path and its title. The first is the home page.
PAGES = ["explore", "data", "grow", "tune", "predict", "compare", "labs"]

Render = Callable[[Experiment], None]
WithoutTree = Callable[[Plan, str], None]

_ABOUT = "**dtree** grows decision trees on any table and shows why each one is as it is."
_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
_navigated: ContextVar[bool] = ContextVar("navigated", default=False)


def run() -> None:
    """Run the page that the URL names."""
    st.set_page_config(
        page_title="dtree",
        page_icon="🌳",
        layout="wide",
        initial_sidebar_state=320,
        menu_items={"About": _ABOUT},  # Without an item there is no menu, and so no theme switch.
    )
    home, *others = PAGES
    pages = [
        st.Page(_file(home), title=home.capitalize(), url_path="home", default=True),
        *(st.Page(_file(stem), title=stem.capitalize()) for stem in others),
        # The default page answers only at "/", but people also type its name.
        st.Page(_file(home), title=home.capitalize(), visibility="hidden"),
    ]
    token = _navigated.set(True)
    try:
        st.navigation(pages, position="top").run()
    finally:
        _navigated.reset(token)


def show(render: Render, without_tree: WithoutTree = no_tree, spare_sidebar: bool = False) -> None:
    """The last line of every page. `without_tree` is told why the settings give no tree.

    With `spare_sidebar`, moving max depth or using the page's own controls redraws only the
    page. The sidebar is a third of a rerun's cost, which counts when a whole class is at it.
    """
    if not _navigated.get():  # A cold server runs a linked page's file without app.py.
        run()
        return
    page = Path(render.__code__.co_filename).stem
    st.html(_STYLE)
    with state.on_page(page), plain_errors():
        _open_link()
        _follow_lesson(page)
        with st.sidebar:
            depth_slot = sidebar(Plan.of(state.settings(), state.source()))
        drawn_for = what_it_shows()

        @st.fragment
        def page_alone() -> None:
            _follow_lesson(page)
            if what_it_shows() != drawn_for:
                st.rerun()
            with plain_errors():
                _main(page, depth_slot, render, without_tree)

        if spare_sidebar:
            page_alone()
        else:
            _main(page, depth_slot, render, without_tree)


def _main(page: str, depth_slot: DeltaGenerator, render: Render, without_tree: WithoutTree) -> None:
    plan = Plan.of(state.settings(), state.source())
    with depth_slot:
        depth_controls(plan)
    _top_bar(plan, page)
    with st.empty():  # Each keeps its place when absent, so that the page below is not rebuilt.
        lessons.card()
    with st.empty():
        session.fault_note()
    slot = st.empty()
    many = isinstance(plan.learner, Forest)
    bar = progress_bar(slot, "Trees grown: {}" if many else "Growing the tree: depth {}")
    try:
        with bar as progress, spinner(plan.source, "Fitting"):
            experiment = Experiment.run(plan, progress)
    except UnfitTestFileError as error:
        state.set_test_file(None, str(error))
        st.rerun()
    except DataError as error:
        without_tree(plan, str(error))
        return
    if (note := state.test_note()) or plan.settings.label_noise:
        with slot.container():
            noise_note(experiment)
            if note:
                say(note, "problem")
    render(experiment)


def _follow_lesson(page: str) -> None:
    if (wanted := lessons.destination()) and wanted != page:
        st.switch_page(_file(wanted))


def _open_link() -> None:
    if not (query := session.arriving_query()):
        return
    link, faults = read(query, lessons.LESSONS)
    if link.lesson and "data" not in dict(query):
        lessons.start(link.lesson, [(key, text) for key, text in query if key != "lesson"])
    else:
        session.follow(link, faults)


def _top_bar(plan: Plan, page: str) -> None:
    query = write(session.current(plan, page))
    with st.container(key="top_bar", horizontal=True, width="content", gap="xsmall", wrap=False):
        lessons.menu()
        share(plan, query)
        session.show_in_address_bar(query, page)


def _file(stem: str) -> Path:
    return APP_DIR / "pages" / f"{stem}.py"
