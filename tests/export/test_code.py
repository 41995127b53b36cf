"""The exported Python and SQL are run against `predict`."""

import sqlite3
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

import dtree
from dtree.export.saved import dumps
from dtree.tree.questions import Threshold


def run_python(model, rows):
    names = {}
    exec(dtree.export_python(model), names)
    return [names["predict"](row) for row in rows]


def run_sql(model, X):
    def cell(value):
        return None if pd.isna(value) else str(value) if isinstance(value, pd.Timestamp) else value

    database = sqlite3.connect(":memory:")
    columns = ", ".join('"' + name.replace('"', '""') + '"' for name in X)
    database.execute(f"CREATE TABLE t ({columns})")
    rows = [[*map(cell, row.values())] for row in X.to_dict("records")]
    database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * X.shape[1])})", rows)
    answers = [row[0] for row in database.execute(f"SELECT {dtree.export_sql(model)} FROM t")]
    database.close()
    return answers


def expected(model, X):
    answers = model.predict(X).tolist()
    return pytest.approx(answers, abs=1e-12) if model.task == "regression" else answers


def test_python_answers_as_predict_does(awkward):
    model, X = awkward
    rows = X.to_dict("records")
    assert run_python(model, rows) == expected(model, X)
    absent = [{name: value for name, value in row.items() if pd.notna(value)} for row in rows]
    assert run_python(model, absent) == expected(model, X)
    as_text = [dict.fromkeys(X) | {k: str(value) for k, value in row.items()} for row in absent]
    assert run_python(model, as_text) == expected(model, X)


def test_sql_answers_as_predict_does(awkward):
    model, X = awkward
    assert run_sql(model, X) == expected(model, X)


def test_a_tree_of_1500_levels_runs(deep):
    model, X = deep
    assert run_sql(model, X) == expected(model, X)
    X = pd.concat([X, pd.DataFrame({"x": [np.nan]})])
    assert run_python(model, X.to_dict("records")) == expected(model, X)


def test_a_single_leaf_runs():
    X = pd.DataFrame({"x": [1, 2, 3]})
    model = dtree.CARTClassifier(max_depth=0).fit(X, ["a", "b", "b"])
    assert run_sql(model, X) == run_python(model, [{}] * 3) == ["b"] * 3


def test_a_column_named_with_nul_runs_in_python_and_is_refused_in_sql():
    model = dtree.CARTClassifier().fit(pd.DataFrame({"a\0": [1, 2]}), ["a", "b"])
    assert run_python(model, [{"a\0": 2}]) == ["b"]
    with pytest.raises(dtree.DataError, match="NUL"):
        dtree.export_sql(model)


@pytest.mark.parametrize("export", [dtree.export_python, dtree.export_sql, dumps])
def test_what_an_export_cannot_express_is_refused(export):
    @dataclass(frozen=True)
    class Slanted(Threshold):
        pass

    class Smoothed(dtree.CARTClassifier):
        def outputs(self, X):
            return super().outputs(X) / 2

    X, y = dtree.load_dataset("iris")
    model = dtree.CARTClassifier(max_depth=1).fit(X, y)
    splits = model.tree.splits.copy()
    splits.other[0] = Slanted(0, 1.0)
    with pytest.raises(dtree.DataError, match="Slanted"):
        export(model.adopt(replace(model.tree, splits=splits)))
    with pytest.raises(dtree.DataError, match="Smoothed"):
        export(Smoothed().fit(X, y))
