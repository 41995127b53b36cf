"""A few lines of Python that rebuild an experiment."""

from collections.abc import Sequence
from dataclasses import asdict
from math import inf
from typing import Any

from dtree.errors import DataError
from dtree.export.saved.models import plain_params
from dtree.learners.estimator import Estimator
from dtree.table.read import ReadOptions


def reproduce(
    model: Estimator,
    *,
    dataset: str | None,
    file_name: str | None,
    read_options: ReadOptions | None,
    target: str,
    features: Sequence[str],
    test_share: float,
    seed: int,
    label_noise: float = 0.0,
) -> str:
    """A script that holds out the same rows, grows the same tree and prints the same scores.

    `dataset` names a bundled table; without it, the script reads `file_name`.
    """
    imports = ["import dtree", "from dtree.evaluate.holdout import split_table"]
    if dataset is not None:
        imports.append("from dtree.table.datasets import load_frame")
        table = f"load_frame({dataset!r})"
    elif file_name is not None:
        options = asdict(read_options or ReadOptions())
        options["types"] = dict(options["types"] or ()) or None
        given = _arguments({name: value for name, value in options.items() if value is not None})
        table = f"dtree.read_table({', '.join([repr(file_name), *given])})"
    else:
        raise DataError("A script needs the name of a bundled dataset or of a file.")
    changed = model.changed_params()
    params = _arguments({k: value for k, value in plain_params(model).items() if k in changed})
    measure = "accuracy" if model.task == "classification" else "R2"
    lines = [
        *imports,
        "",
        f"table = {table}",
        f"features = {[str(name) for name in features]!r}",
        "X_train, X_test, y_train, y_test = split_table(",
        f"    table, {str(target)!r}, features, {model.task!r}, "
        f"test_share={float(test_share)}, seed={int(seed)}"
        + f", label_noise={float(label_noise)}"
        * bool(label_noise),
        ")",
        f"model = dtree.{type(model).__name__}({', '.join(params)}).fit(X_train, y_train)",
        "print(dtree.export_text(model))",
        f"print('Train {measure}:', model.score(X_train, y_train))",
    ]
    if test_share:
        lines += ["if len(y_test):", f"    print('Test {measure}:', model.score(X_test, y_test))"]
    return "\n".join(lines) + "\n"


def _arguments(values: dict[str, Any]) -> list[str]:
    return [f"{k}=float('inf')" if v == inf else f"{k}={v!r}" for k, v in values.items()]
