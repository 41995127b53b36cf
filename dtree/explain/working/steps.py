"""A piece of working, ready to lay out."""

from dataclasses import dataclass

import pandas as pd

from dtree.tree.questions import Question


@dataclass(frozen=True, eq=False)
class Step:
    """The title, text and table may hold users' names. The LaTeX never does."""

    title: str
    text: str
    latex: str | None = None
    table: pd.DataFrame | None = None  # cells are text, and the index is not shown
    value: float | None = None  # None where a step has no single result


@dataclass(frozen=True, eq=False)
class Working:
    steps: tuple[Step, ...]
    question: Question | None  # the split that was worked through
    value: float | None  # the learner's score for it; None if it is no candidate
    verdict: str  # how it fares against its rivals, or why there is no split
