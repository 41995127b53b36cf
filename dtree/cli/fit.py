"""Grow a tree, and show it with its scores."""

import argparse
from collections.abc import Callable
from math import isfinite
from pathlib import Path
from typing import Any

from dtree.cli import knobs, output, tables
from dtree.errors import DataError
from dtree.evaluate.holdout import split_table
from dtree.export.files import write_file
from dtree.export.kinds import is_plain_tree, tree_of
from dtree.export.picture import PICTURE_FORMATS, export_picture
from dtree.export.python import export_python
from dtree.export.saved import save
from dtree.export.sql import export_sql
from dtree.export.text import export_rules, export_text
from dtree.learners.estimator import Estimator
from dtree.plots.text import counted, one_line

USAGE = "FILE"
EXAMPLES = """
  dtree fit weather --algorithm id3
  dtree fit iris --max-depth 3 --test-share 0.3 --output tree.png
  dtree fit loans.csv --target repaid --algorithm c45 --save model.json
"""
_TEXTS: dict[str, Callable[[Estimator], str]] = {
    "txt": export_text,
    "rules": export_rules,
    "py": export_python,
    "sql": export_sql,
}
_ENDINGS = ", ".join(f".{ending}" for ending in (*PICTURE_FORMATS, *_TEXTS))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    held = "the share of rows held out for testing, such as 0.3 (default: 0)"
    add("--test-share", type=float, default=0.0, metavar="SHARE", help=held)
    add("--seed", "--random-state", type=int, default=0, help="fixes all chance (default: 0)")
    add("--save", metavar="PATH", help="save the model as JSON, for dtree predict")
    add("--output", metavar="PATH", help=f"also export the tree, by the name's ending: {_ENDINGS}")
    add("--json", action="store_true", help="print the result as JSON")
    tables.add_columns(parser)
    knobs.add_learner(parser)
    tables.add_file(parser)


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    table = tables.read(arguments)
    model = knobs.learner(arguments, table.task)
    X_train, X_test, y_train, y_test = split_table(
        table.frame, table.target, table.features, table.task, arguments.test_share, arguments.seed
    )
    model.fit(X_train, y_train)
    result: dict[str, Any] = {
        "model": repr(model),
        "task": table.task,
        "target": table.target,
        "features": table.features,
        "measure": "accuracy" if table.task == "classification" else "R2",
    }
    lines = [one_line(f"{model!r} predicts {table.target}")]
    if is_plain_tree(type(model)):
        tree, text = tree_of(model, "Text"), export_text(model)
        result |= {"leaves": tree.n_leaves, "depth": tree.max_depth, "tree": text}
        lines += ["", text, f"Leaves: {tree.n_leaves:,}", f"Depth: {tree.max_depth:,}"]
    for part, X, y in (("train", X_train, y_train), ("test", X_test, y_test)):
        score = model.score(X, y) if len(y) else float("nan")
        result |= {f"{part}_rows": len(y), f"{part}_score": score if isfinite(score) else None}
        if len(y):
            shown = f"{score:.1%}" if table.task == "classification" else f"{score:.3f}"
            lines.append(f"{part.title()} {result['measure']}: {shown} on {counted(len(y), 'row')}")
    if arguments.save:
        save(model, arguments.save)
    if arguments.output:
        write_file(arguments.output, _export(model, _ending(arguments.output)))
    output.say(table.notes)
    output.emit(output.as_json(result) if arguments.json else "\n".join(lines) + "\n")
    return 0


def _check(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.test_share <= 0.9:
        raise DataError(f"--test-share must be from 0 to 0.9, not {arguments.test_share:g}.")
    if not 0 <= arguments.seed < 2**63:
        raise DataError("--seed must be a whole number from 0, of up to 18 digits.")
    if arguments.output and _ending(arguments.output) not in (*PICTURE_FORMATS, *_TEXTS):
        raise DataError(f"--output must end in one of {_ENDINGS}. For a model file, use --save.")
    output.keep_apart([arguments.file], [arguments.save, arguments.output])


def _ending(path: str) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def _export(model: Estimator, ending: str) -> bytes:
    return _TEXTS[ending](model).encode() if ending in _TEXTS else export_picture(model, ending)
