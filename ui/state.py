"""What one visitor's session holds: the settings and the upload. Both outlast a page switch."""

from collections.abc import Callable
from typing import Any, cast

import streamlit as st

from dtree.table.datasets import DATASETS
from ui.settings import Settings
from ui.sources import Source, bundled


def settings() -> Settings:
    return cast(Settings, st.session_state.setdefault("settings", Settings()))


def change(**values: Any) -> None:
    """Change settings by name. Call it from a callback; the widgets follow."""
    st.session_state["settings"] = settings().changed(**values)


def turn(**knobs: Any) -> None:
    """Change the learner's parameters by name, likewise."""
    st.session_state["settings"] = settings().turned(**knobs)


def upload() -> Source | None:
    return cast(Source | None, st.session_state.get("upload"))


def set_upload(new: Source) -> None:
    """Switch to a new upload. The one before it is forgotten, and its cache with it."""
    st.session_state["upload"] = new
    change(dataset=new.key)


def source() -> Source:
    name, own = settings().dataset, upload()
    if own and own.key == name:
        return own
    return bundled(name if name in DATASETS else Settings().dataset)


def bind(key: str, value: Any, on_change: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and reports a new one.

    Without `on_change`, the new value goes to the setting named `key`.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    report = on_change or (lambda new: change(**{key: new}))
    return {"key": key, "on_change": lambda: report(st.session_state[key])}
