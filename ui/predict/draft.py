"""The row on the form. It outlasts a page switch, and starts afresh with other data."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import streamlit as st

from dtree.arrays import Floats
from dtree.table.schema import UNSEEN, Feature
from ui.predict.models import Predictor


@dataclass(frozen=True, eq=False)
class Draft:
    form_key: Hashable
    row: Floats  # encoded
    unseen: Mapping[int, str] = field(default_factory=dict)  # the words behind UNSEEN codes
    picked: int | None = None  # the table's row that this is, until a value changes
    before: "Draft | None" = None  # as it was before a suggestion was applied
    problem: str = ""  # why what was last typed was not taken

    def text(self, position: int, feature: Feature) -> str:
        value = self.row[position]
        is_unseen = feature.is_nominal and value == UNSEEN
        return self.unseen[position] if is_unseen else feature.format(value)

    def with_value(self, position: int, value: float, word: str = "") -> "Draft":
        row = self.row.copy()
        row[position] = value
        return Draft(self.form_key, row, {**self.unseen, position: word})

    def with_suggestion(self, row: Floats) -> "Draft":
        return Draft(self.form_key, row, self.unseen, before=replace(self, before=None))


def typical(predictor: Predictor) -> Draft:
    return Draft(predictor.form_key, np.array([profile.typical for profile in predictor.profiles]))


def current(predictor: Predictor) -> Draft:
    draft: Draft | None = st.session_state.get("draft")
    return draft if draft and draft.form_key == predictor.form_key else typical(predictor)


def keep(draft: Draft) -> None:
    st.session_state["draft"] = draft
