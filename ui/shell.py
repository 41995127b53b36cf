"""What surrounds every page: navigation, sidebar, top bar, and plain words for any failure."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from dtree.paths import APP_DIR
from ui import lessons, state
from ui.errors import plain_errors
from ui.links import session
from ui.links.reading import read
from ui.links.share import share
from ui.panels.no_tree import no_tree
from ui.plan import Plan
from ui.sidebar import sidebar
from ui.stage import Render, Stage, WithoutTree

# Each is a file's stem, its URL path and its title. The first is the home page.
PAGES = ["explore", "data", "grow", "tune", "predict", "compare", "labs"]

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


def show(render: Render, without_tree: WithoutTree = no_tree) -> None:
    """The last line of every page. `without_tree` is told why the settings give no tree."""

    def page(stage: Stage) -> None:
        if experiment := stage.fit(without_tree):
            render(experiment)

    _surround(page, Path(render.__code__.co_filename).stem)


def show_staged(page: Callable[[Stage], None]) -> None:
    """In place of `show`, for a page that lays itself out first and then asks for the fit."""
    _surround(page, Path(page.__code__.co_filename).stem)


def _surround(page: Callable[[Stage], None], name: str) -> None:
    if not _navigated.get():  # A cold server runs a linked page's file without app.py.
        run()
        return
    st.html(_STYLE)
    with state.on_page(name), plain_errors():
        _open_link()
        _follow_lesson(name)
        plan = Plan.of(state.settings(), state.source())
        with st.sidebar:
            depth_slot = sidebar(plan)
        top_bar = st.container(
            key="top_bar", horizontal=True, width="content", gap="xsmall", wrap=False
        )
        with top_bar:
            lessons.menu()
            share(plan, name)
        with st.empty():  # It keeps its place when absent, so that the page below is not rebuilt.
            lessons.card()
        page(Stage(name, depth_slot, top_bar))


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


def _file(stem: str) -> Path:
    return APP_DIR / "pages" / f"{stem}.py"
