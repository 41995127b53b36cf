"""The script that rebuilds the sidebar's experiment, whatever its table came from."""

import pandas as pd

from dtree.export.script import reproduce
from dtree.table.read import ColumnType, ReadOptions
from dtree.table.schema import label
from ui.experiment import Experiment

TABLE_FILE = "table.csv"


def script(experiment: Experiment) -> str:
    plan, source = experiment.plan, experiment.plan.source
    used = [*plan.trained_features, plan.target]
    is_bundled = source.file is None and not source.is_edited
    text = reproduce(
        experiment.model,
        dataset=source.key if is_bundled else None,
        file_name=TABLE_FILE if source.is_edited else source.file_name,
        read_options=_as_saved(source.frame[used]) if source.is_edited else source.read_options,
        target=plan.target,
        features=plan.trained_features,
        test_share=0 if source.test_file else plan.settings.test_share,
        seed=plan.settings.seed,
        label_noise=plan.settings.label_noise,
    )
    if source.is_edited:
        text = text.replace("\nfeatures = ", f"\n{_orders(source.frame[used])}features = ", 1)
    if source.test_file:
        text += (
            "# The app's test score comes from a separate file, which this script does not read:\n"
            f"# {source.test_file.name!r}. Every row of the table is used for training.\n"
        )
    return text


def _as_saved(frame: pd.DataFrame) -> ReadOptions:
    """How the downloaded table is written, so that the reader has nothing to guess."""
    kinds: dict[str, ColumnType] = {"i": "number", "u": "number", "f": "number", "M": "date"}
    types = {str(name): kinds.get(column.dtype.kind, "category") for name, column in frame.items()}
    return ReadOptions(header=True, separator=",", decimal=".", missing=(), types=types)


def _orders(frame: pd.DataFrame) -> str:
    """CSV forgets a declared order of categories, which settles ties and the rows held out."""
    lines = []
    for name, column in frame.select_dtypes("category").items():
        if (order := [*map(label, column.cat.categories)]) != sorted(order):
            lines.append(f"table[{name!r}] = table[{name!r}].cat.set_categories({order!r})\n")
    return "".join(lines)
