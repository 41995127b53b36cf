"""The options that say how to read a table and which of its columns to use."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from dtree.errors import DataError
from dtree.export.files import read_file
from dtree.table import roles
from dtree.table.datasets import DATASETS, load_frame
from dtree.table.new_rows import match_spellings
from dtree.table.read import ReadOptions, read_source
from dtree.table.schema import Task
from dtree.wording import counted, examples, quote

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    target: str
    features: list[str]
    task: Task
    notes: list[str]


def add_file(parser: argparse.ArgumentParser, with_types: bool = True) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a CSV, TSV, text, Excel, ARFF, Orange or Parquet file, or a bundled dataset: "
        + ", ".join(DATASETS),
    )
    add = parser.add_argument_group("reading the file (detected unless given)").add_argument
    switch = argparse.BooleanOptionalAction
    add("--sheet", help="the name of a workbook's sheet")
    add("--header", action=switch, help="whether the first row names the columns")
    add("--separator", help="one character, or tab or space")
    add("--encoding", help="such as utf-8 or gb18030")
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--day-first", action=switch, help="whether 01/02/2024 is in February")
    add("--missing", action="append", metavar="TEXT", help="another marker of a blank (repeatable)")
    if with_types:
        kinds = "read a column as number, category or date (repeatable)"
        add("--type", action="append", type=_column_type, metavar="COLUMN=TYPE", help=kinds)


def add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add(
        "--features",
        action="append",
        metavar="A,B",
        help="the columns to split on (default: all others, except those like an ID)",
    )
    add("--task", choices=["classification", "regression"], help="default: guessed from the target")


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        sheet=arguments.sheet,
        header=arguments.header,
        separator=_SEPARATORS.get(arguments.separator, arguments.separator),
        encoding=arguments.encoding,
        decimal=arguments.decimal,
        day_first=arguments.day_first,
        missing=arguments.missing,
        types=getattr(arguments, "type", None),
    )


def is_bundled(name: str) -> bool:
    return name in DATASETS and not Path(name).is_file()


def file_bytes(name: str) -> bytes:
    return load_frame(name).to_csv(index=False).encode() if is_bundled(name) else read_file(name)


def read(arguments: argparse.Namespace) -> Table:
    name, options, notes = arguments.file, read_options(arguments), []
    dataset = DATASETS[name] if is_bundled(name) else None
    if dataset and options == ReadOptions():
        frame, declared = load_frame(name), None
    else:
        reading = read_source(file_bytes(name), Path(name).name, options)
        frame, declared, notes = reading.frame, reading.declared_target, [*reading.notes]
    columns = [str(column) for column in frame.columns]
    target = _column(arguments.target or declared or columns[-1], columns)
    if arguments.features:
        lists = [[text] if text in columns else text.split(",") for text in arguments.features]
        wanted = {_column(text, columns) for texts in lists for text in texts}
        if target in wanted:
            raise DataError(f"{quote(target)} is the target, so it cannot be among --features.")
    else:
        unhelpful = roles.unhelpful_columns(frame, target)
        wanted = set(columns) - {target, *unhelpful}
        notes += [
            f"Left out {quote(column)}: {why}. To use it, name it in --features."
            for column, why in unhelpful.items()
        ]
    if n_blank := int(frame[target].isna().sum()):
        notes.append(f"Left out {counted(n_blank, 'row')} without a target.")
    usual = dataset.task if dataset and dataset.target == target else None
    task = arguments.task or usual or roles.guess_task(frame[target])
    return Table(frame, target, [column for column in columns if column in wanted], task, notes)


def _column(text: str, columns: list[str]) -> str:
    if text not in (matched := match_spellings([text], columns)):
        raise DataError(f"The table has no column {quote(text)}. It has {examples(columns, 12)}.")
    return matched[text]


def _column_type(text: str) -> tuple[str, str]:
    column, equals, kind = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=TYPE, such as zip=category, not {text!r}")
    return column, kind
