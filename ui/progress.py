"""A progress bar that appears only once the work has proved slow."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from streamlit.delta_generator import DeltaGenerator

from dtree.grow.grower import Progress

PATIENCE_SECONDS = 0.5


@contextmanager
def progress_bar(slot: DeltaGenerator, label: str) -> Iterator[Progress]:
    """`label` has {} for the step's number. `slot` is an `st.empty` that is there on every run.

    Were it made only when needed, all that follows it would shift and be drawn anew.
    """
    start = monotonic()

    def report(step: int, share_done: float) -> None:
        if monotonic() - start > PATIENCE_SECONDS:
            slot.progress(min(max(float(share_done), 0.0), 1.0), label.format(step))

    try:
        yield report
    finally:
        slot.empty()
