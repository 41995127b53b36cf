"""Running Weka's J48, the reference for C4.5. Debian's `weka` package provides it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
J48 = "weka.classifiers.trees.J48"


def is_installed() -> bool:
    return JAR.exists() and shutil.which("java") is not None


def write_arff(frame: pd.DataFrame, path: Path) -> None:
    """Names are replaced by positions (a0, v0...), so that nothing needs quoting."""
    header, cells = ["@relation table"], {}
    for i, (_, column) in enumerate(frame.items()):
        if column.dtype.kind in "fiu":
            header.append(f"@attribute a{i} numeric")
            cells[i] = column
        else:
            coded = column.astype("category")
            names = [f"v{code}" for code in range(len(coded.cat.categories))]
            header.append(f"@attribute a{i} {{{','.join(names)}}}")
            cells[i] = coded.cat.rename_categories(names)
    rows = pd.DataFrame(cells).to_csv(index=False, header=False, na_rep="?")
    path.write_text("\n".join([*header, "@data", rows]), encoding="ascii")


def run(main_class: str, *arguments: str) -> str:
    command = ["java", "-cp", str(JAR), main_class, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def build_seconds(arff: Path) -> float:
    """J48's own figure for building its tree, without starting Java or reading the file."""
    report = run(J48, "-t", str(arff), "-no-cv")
    return float(re.findall(r"Time taken to build model: ([\d.]+)", report)[0])
