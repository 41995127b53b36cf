"""Add a saved model's predictions to a table of new rows, as CSV."""

import argparse
from pathlib import Path

from dtree.cli import output, tables
from dtree.export.files import write_file
from dtree.export.predictions import predictions_table, read_rows_for, to_csv_bytes
from dtree.export.saved import load

USAGE = "MODEL FILE"
EXAMPLES = """
  dtree fit iris --save model.json
  dtree predict model.json iris
  dtree predict model.json flowers.xlsx --output predictions.csv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file written by dtree fit --save")
    parser.add_argument("--json", action="store_true", help="give a JSON object for each row")
    parser.add_argument("--output", metavar="PATH", help="write the result to this file")
    tables.add_file(parser, with_types=False)


def run(arguments: argparse.Namespace) -> int:
    output.keep_apart([arguments.model, arguments.file], [arguments.output])
    model, data = load(arguments.model), tables.file_bytes(arguments.file)
    reading = read_rows_for(model, data, Path(arguments.file).name, tables.read_options(arguments))
    table = predictions_table(model, reading.frame)
    if arguments.json:
        rows = table.to_json(
            orient="records", date_format="iso", double_precision=15, force_ascii=False
        )
        output.emit(f"{rows}\n", arguments.output)
    elif arguments.output:
        write_file(arguments.output, to_csv_bytes(table))
    else:
        output.emit(to_csv_bytes(table).decode("utf-8-sig"))
    output.say(reading.notes)
    return 0
