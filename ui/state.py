"""What one visitor's session holds: settings, tables and a test file. All outlast a page switch."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dtree.errors import DataError
from dtree.table.datasets import DATASETS
from dtree.table.edits import column_type
from dtree.table.read import ReadOptions
from dtree.table.read.options import Hints
from ui.settings import AS_IN_THE_BOOK, TEXTBOOK_ROWS, Settings
from ui.sources import DETECT, File, Source, bundled, from_file

_UNSET = object()


@dataclass(frozen=True)
class Refusal:
    """A file that gave no table when read with these options, and why."""

    file: File
    options: ReadOptions
    reason: str


def settings() -> Settings:
    return cast(Settings, st.session_state.setdefault("settings", Settings()))


def change(**values: Any) -> None:
    """Change settings by name. Call it from a callback; the widgets follow."""
    own, chosen = upload(), values.get("dataset")
    if own and own.key == chosen != settings().dataset and len(own.frame) < TEXTBOOK_ROWS:
        values = AS_IN_THE_BOOK | values
    st.session_state["settings"] = settings().changed(**values)
    if file := _shelved_test_files().pop(values.get("dataset", ""), None):
        set_test_file(file)


def start_afresh(new: Settings) -> None:
    """Take these settings whole, on the bundled table as it ships. No upload is lost."""
    if file := st.session_state.get("test_file"):
        _shelved_test_files()[settings().dataset] = file
    st.session_state["settings"] = new
    _copies().pop(new.dataset, None)
    set_test_file(None)
    forget_refusal()


def _shelved_test_files() -> dict[str, File]:
    """Those that a lesson put aside, each until its table is chosen again."""
    return cast(dict[str, File], st.session_state.setdefault("shelved_test_files", {}))


def turn(**knobs: Any) -> None:
    """Change the learner's parameters by name, likewise."""
    st.session_state["settings"] = settings().turned(**knobs)


def upload() -> Source | None:
    return cast(Source | None, st.session_state.get("upload"))


def take(uploaded: UploadedFile) -> File:
    return File(uploaded.getvalue(), uploaded.name, Hints(st.context.locale))


def load(file: File, options: ReadOptions = DETECT) -> None:
    """Switch to a new upload, forgetting the last. A refused one is kept for another try."""
    try:
        new = from_file(file, options)
    except DataError as error:
        st.session_state["refusal"] = Refusal(file, options, str(error))
        return
    forget_refusal()
    if (old := upload()) and old.key == new.key == settings().dataset:
        revise(new)
    st.session_state["upload"] = new
    change(dataset=new.key)


def refusal() -> Refusal | None:
    return cast(Refusal | None, st.session_state.get("refusal"))


def forget_refusal() -> None:
    st.session_state.pop("refusal", None)


def table() -> Source:
    """The chosen table as this visitor has it, without the test file."""
    name, own = settings().dataset, upload()
    if own and own.key == name:
        return own
    name = name if name in DATASETS else Settings().dataset
    return _copies().get(name) or bundled(name)


def revise(new: Source) -> None:
    """Put another reading or an edit in the chosen table's place, keeping the settings that fit."""
    old, now = table(), settings()
    if new.file:
        st.session_state["upload"] = new
    else:
        _copies()[new.key] = new
    target = now.target or old.target
    if target not in new.frame.columns:
        change(target=None, task=None, features=None, node=())
        return
    if column_type(new.frame[target]) != column_type(old.frame[target]):
        change(task=None)
    if now.features and not new.frame.columns.equals(old.frame.columns):
        dropped = {*old.frame.columns} - {*now.features}
        change(features=tuple(name for name in new.frame.columns if name not in dropped) or None)


def _copies() -> dict[str, Source]:
    """This visitor's own versions of bundled tables."""
    return cast(dict[str, Source], st.session_state.setdefault("copies", {}))


def set_test_file(file: File | None, note: str = "") -> None:
    """`note` says why there is none, and is shown until the settings change."""
    st.session_state["test_file"] = file
    st.session_state["test_note"] = note, settings()
    st.session_state.pop("tested", None)


def test_note() -> str:
    note, said_at = st.session_state.get("test_note", ("", None))
    return str(note) if said_at == settings() else ""


def source() -> Source:
    plain, file = table(), st.session_state.get("test_file")
    if file is None:
        return plain
    if st.session_state.get("tested", (None,))[0] is not plain:
        st.session_state["tested"] = plain, plain.tested_on(file)
    return cast(Source, st.session_state["tested"][1])


@contextmanager
def on_page(name: str) -> Iterator[None]:
    """Around a page's whole run, so that `bind` knows when the visitor has just arrived."""
    # The home page has two addresses, and to Streamlit each is a page with widgets of its own.
    context = get_script_run_ctx()
    address = name, context.page_script_hash if context else ""
    if st.session_state.get("page_address") != address:
        st.session_state.update(page=name, page_address=address, page_drawn=False)
    yield
    st.session_state["page_drawn"] = True


def bind(
    key: str,
    value: Any,
    on_change: Callable[[Any], None] | None = None,
    among: Container[Any] | None = None,
) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and reports a new one.

    Without `on_change`, the new value goes to the setting named `key`. Pass options that change
    with the table as `among`: a browser that is a step behind may send one of the last table's.
    """
    _tell(key, value)
    report = on_change or (lambda new: change(**{key: new}))

    def changed() -> None:
        nonlocal value
        new = st.session_state[key]
        # A lagging browser sends a removed widget's value again, and Streamlit calls that a change.
        if new != value and (among is None or new in among):
            value = new
            report(new)

    return {"key": key, "on_change": changed}


def _tell(key: str, value: Any) -> None:
    """Give a widget its value, on each run until the browser shows that it has one.

    Each page has its own copy of a widget, and one whose script is still loading misses what it is
    told. Telling it on every run would pull a slider from under the hand that is moving it.
    """
    unconfirmed: set[str] = st.session_state.setdefault("unconfirmed", set())
    if not st.session_state.get("page_drawn") or st.session_state.get(key, _UNSET) != value:
        unconfirmed.add(key)
    elif key in unconfirmed and _browser_sent(key):
        unconfirmed.remove(key)
    if key in unconfirmed:
        st.session_state[key] = value


def _browser_sent(key: str) -> bool:
    context = get_script_run_ctx()
    sent = context.session_state.get_widget_states() if context else []
    return any(widget.id.endswith(f"-{key}") for widget in sent)
