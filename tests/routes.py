"""Every way to get a model's answers for a file, for the tests that hold them equal."""

import csv
import io
from contextlib import redirect_stderr, redirect_stdout

import pandas as pd

import dtree
from dtree.cli import main
from dtree.export.predictions import predictions_table, read_rows_for
from dtree.table.examples import Examples
from dtree.table.new_rows import read_new_rows


def as_csv(rows, separator=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def trained(data, learner=dtree.CARTClassifier, **options):
    X = dtree.read_table(io.BytesIO(data), **options)
    y = X.pop("y")
    return learner().fit(X, y)


def exported(model):
    names = {}
    exec(dtree.export_python(model), names)
    return names["predict"]


def command(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        assert main([*map(str, arguments)]) == 0
    return out.buffer.getvalue().decode(), err.getvalue()


def routes(model, data, folder, separator=",", encoding="utf-8"):
    """The answers for a file with a column y, by every way that there is to get them."""
    dtree.save(model, folder / "model.json")
    (folder / "new").write_bytes(data)
    loaded, classes = dtree.load(folder / "model.json"), model.schema.classes
    printed = command("predict", folder / "model.json", folder / "new")[0]
    tested = read_new_rows(model.schema, data, with_target=True).frame
    test = Examples.encode(model.schema, tested, tested["y"])
    table = dtree.read_table(io.BytesIO(data), encoding=encoding, header=True)
    answers = {
        "file": predictions_table(model, read_rows_for(model, data).frame)["predicted y"],
        "command": [row["predicted y"] for row in csv.DictReader(io.StringIO(printed))],
        "test file": [classes[k] for k in model.predictions(test.X)],
        "read_table": loaded.predict(table.reindex(columns=model.schema.names)),
    }
    if not data.startswith(b"PK"):
        rows = [*csv.DictReader(io.StringIO(data.decode(encoding)), delimiter=separator)]
        answers["text"] = model.predict(pd.DataFrame(rows))
        answers["python"] = map(exported(loaded), rows)
    return {route: list(found) for route, found in answers.items()}


def assert_all_answer(model, cells, expected, folder, encoding="utf-8"):
    data = cells
    if not isinstance(cells, bytes):
        data = as_csv([["x", "y"], *zip(cells, expected, strict=True)], encoding=encoding)
    found = routes(model, data, folder, encoding=encoding)
    assert found == {route: list(expected) for route in found}


def of(cells, classes, encoding="utf-8"):
    return as_csv([["x", "y"], *zip(cells, classes, strict=True)], encoding=encoding)
