"""Each page's own view, such as its open tab, under an identifier that a link or lesson can set."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, cast

import streamlit as st

from ui import state
from ui.errors import plain_errors


@dataclass(frozen=True, eq=False)
class Choice:
    """One of a few options, which outlasts a page switch. The first is the default."""

    key: str  # stable, like the names of the options: both appear in links
    page: str
    widget: str  # the widget's session key
    options: Mapping[str, Any]  # name: the widget's value, which for a tab is its label

    @property
    def default(self) -> str:
        return next(iter(self.options))

    @property
    def chosen(self) -> str:
        """What the widget holds or, as a page switch resets that, what it last held."""
        shown = self._name_of(st.session_state.get(self.widget))
        return shown or _kept().get(self.key, self.default)

    def choose(self, name: str) -> None:
        """Call it from a callback, or before the widget is drawn."""
        _kept()[self.key] = name
        st.session_state[self.widget] = self.options[name]

    def bind(self, offered: Collection[str] | None = None) -> dict[str, Any]:
        """Arguments for the widget. An option that is not on offer gives way to the default."""
        name = self.chosen if self.chosen in (offered or self.options) else self.default
        _kept()[self.key] = name
        return state.bind(self.widget, self.options[name], self._keep)

    def switch(self, label: str) -> str:
        """Draw the options as a row of buttons, and return the chosen one's name."""
        values = list(self.options.values())
        st.segmented_control(
            label, values, required=True, label_visibility="collapsed", **self.bind()
        )
        return self.chosen

    def tabs(self, panels: Mapping[str, Callable[[], None]]) -> None:
        """Draw a tab for each named panel. Only the open one does any work."""
        tabs = st.tabs([self.options[name] for name in panels], **self.bind(panels))
        for tab, panel in zip(tabs, panels.values(), strict=True):
            if tab.open:
                with tab, plain_errors():
                    panel()

    def _name_of(self, value: Any) -> str | None:
        return next((name for name, each in self.options.items() if each == value), None)

    def _keep(self, value: Any) -> None:
        self.choose(self._name_of(value) or self.chosen)


def _kept() -> dict[str, str]:
    return cast(dict[str, str], st.session_state.setdefault("choices", {}))


EXPLORE_TAB = Choice(
    "tab",
    "explore",
    "explore_tab",
    {
        "working": "Working",
        "thresholds": "Thresholds",
        "rows": "Rows",
        "rules": "Rules",
        "importances": "Importances",
        "confusion": "Confusion matrix",
        "export": "Export",
    },
)
TREE_DETAIL = Choice(
    "detail", "explore", "tree_detail", {"compact": "Compact", "detailed": "Detailed"}
)
TREE_ROWS = Choice(
    "rows",
    "explore",
    "tree_rows",
    {"train": "Training rows", "test": "Test rows", "overfit": "Overfitting"},
)
DATA_TAB = Choice(
    "data_tab",
    "data",
    "data_tab",
    {
        "columns": "Columns and checks",
        "reading": "How it was read",
        "edit": "Edit cells",
        "test_file": "Test file",
        "paste": "Paste a table",
    },
)
GROW_MODE = Choice(
    "mode", "grow", "grow_mode", {"replay": "Replay", "hand": "By hand", "worksheet": "Worksheet"}
)
TUNE_TAB = Choice(
    "tune",
    "tune",
    "tune_tab",
    {
        "curves": "Choose a setting",
        "luck": "One split is luck",
        "noise": "Noisy labels",
        "depths": "Scrub through depth",
        "replay": "Replay pruning",
        "early_late": "Prune early or late",
    },
)
