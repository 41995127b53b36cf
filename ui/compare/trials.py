"""Cross-validating each contender once, and asking before a long wait."""

from collections.abc import Hashable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree.errors import DataError
from dtree.evaluate.compare import N_FOLDS, Trial, cross_validate, likely_seconds
from dtree.grow.grower import Progress
from dtree.wording import counted
from ui.compare.contenders import Entrant
from ui.experiment import Experiment
from ui.progress import progress_bar
from ui.text import say

Outcome = Trial | str | None  # its figures, why it refused the table, or not yet run
UNASKED_SECONDS = 4


def outcomes(experiment: Experiment, entrants: list[Entrant]) -> list[Outcome]:
    cache, train = experiment.plan.source.cache, experiment.train
    slow = [
        each
        for each in entrants
        if _key(each) not in cache and likely_seconds(each.plan.learner, train) > UNASKED_SECONDS
    ]
    slot = st.empty()
    if slow and _asked(slot, slow, len(train)):
        slow = []
    due = [each for each in entrants if each not in slow]
    found: dict[Entrant, Outcome] = {}
    with progress_bar(st.empty(), f"Cross-validating contender {{}} of {len(due)}") as bar:

        def report(_: int, share: float) -> None:
            bar(len(found) + 1, (len(found) + share) / len(due))

        for each in due:
            found[each] = _outcome(experiment, each, report)
    if not slow:
        slot.empty()
    return [found.get(each) for each in entrants]


def _key(entrant: Entrant) -> Hashable:
    return "trial", entrant.key


def _outcome(experiment: Experiment, entrant: Entrant, progress: Progress) -> Trial | str:
    def run() -> Trial | str:
        learner, seed = entrant.plan.learner, entrant.plan.settings.seed
        try:
            return cross_validate(learner, experiment.train, seed, N_FOLDS, progress)
        except DataError as error:
            return str(error)

    return experiment.cached(_key(entrant), run)


def _asked(slot: DeltaGenerator, slow: list[Entrant], n_rows: int) -> bool:
    """The click lasts one run, so any other click stops the work. What is finished is kept."""
    with slot.container(horizontal=True, vertical_alignment="center"):
        asked = st.button(
            "Start", key="compare_start", type="primary", icon=":material/play_arrow:"
        )
        say(
            f"{counted(len(slow), 'contender')} may be slow on {counted(n_rows, 'row')}, "
            f"with {N_FOLDS} fits each."
        )
    return asked
