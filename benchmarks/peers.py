"""Fitting against XGBoost, R's rpart and Weka's J48, on one thread each."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

import dtree
from benchmarks import weka
from benchmarks.engine import workload
from benchmarks.timing import Row, race, seconds

# Surrogate splits, runners-up and cross-validation are off: dtree computes none of them.
RPART = """
table <- read.csv(commandArgs(TRUE)[1]); table$y <- factor(table$y)
control <- rpart::rpart.control(minsplit = 2, minbucket = 1, cp = 0, maxdepth = 8,
                                xval = 0, maxcompete = 0, maxsurrogate = 0)
cat(min(replicate(3, system.time(rpart::rpart(y ~ ., table, control = control))[["elapsed"]])))
"""


def run(csv: Path | None = None) -> Iterator[Row | str]:
    X, y = workload()
    cart = dtree.CARTClassifier(max_depth=8)
    settings = {
        "tree_method": "exact",
        "max_depth": 8,
        "nthread": 1,
        "objective": "binary:logistic",
    }
    times = race(
        lambda: cart.fit(X, y),
        lambda: xgboost.train(settings, xgboost.DMatrix(X, y, nthread=1), num_boost_round=1),
    )
    yield Row("CART fit, depth 8", "one exact XGBoost tree", *times, faster=1)
    frame = pd.DataFrame(X).assign(y=y)
    with tempfile.TemporaryDirectory() as folder:
        yield _rpart(frame, times[0], Path(folder))
        yield _j48(csv, frame, Path(folder))


def _rpart(frame: pd.DataFrame, ours: float, folder: Path) -> Row | str:
    if not shutil.which("Rscript"):
        return "skipped: rpart needs R (Debian's r-cran-rpart)"
    frame.to_csv(folder / "table.csv", index=False)
    command = ["Rscript", "-e", RPART, str(folder / "table.csv")]
    theirs = float(subprocess.run(command, capture_output=True, check=True).stdout)
    return Row("CART fit, depth 8", "rpart", ours, theirs, faster=1)


def _j48(csv: Path | None, numbers: pd.DataFrame, folder: Path) -> Row | str:
    if not weka.is_installed():
        return "skipped: J48 needs Weka (Debian's weka)"
    frame = dtree.read_table(csv) if csv else _mixed_table(numbers)
    frame = frame.astype({frame.columns[-1]: "category"})
    weka.write_arff(frame, folder / "table.arff")
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    ours = min(seconds(lambda: dtree.C45Classifier().fit(X, y)) for _ in range(3))
    theirs = min(weka.build_seconds(folder / "table.arff") for _ in range(3))
    return Row(f"C4.5 on {csv.name if csv else 'a generated table'}", "J48", ours, theirs, faster=1)


def _mixed_table(numbers: pd.DataFrame) -> pd.DataFrame:
    """30,000 rows, half of the features nominal, 1% of their cells blank."""
    frame = numbers.head(30_000).round(2)
    blank = np.random.default_rng(0).random(len(frame)) < 0.01
    for name in frame.columns[:10]:
        frame[name] = pd.qcut(frame[name], 6).mask(np.roll(blank, int(name)))
    return frame
