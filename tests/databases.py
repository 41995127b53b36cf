"""Loads a CSV text as each database's usual import would, and runs the SQL export on it.

The servers are those that `.ci/with-databases` starts.
"""

import csv
import io
import os
import re
import sqlite3
from contextlib import closing, contextmanager
from decimal import Decimal
from urllib.parse import urlsplit

import psycopg
import pymysql
from references import require

import dtree

DIALECTS = ["sqlite", "postgresql", "mysql"]
# Each way to load a file. SQLite has no 4-byte floats.
IMPORTS = [(d, s) for d in DIALECTS for s in ("text", "typed", "float4")]
IMPORTS.remove(("sqlite", "float4"))
_TYPES = {
    r"true|false": "BOOLEAN",
    r"[-+]?\d{1,18}": "BIGINT",
    r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?": "DOUBLE PRECISION",
    r"\d{4}-\d\d-\d\d": "DATE",
    r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?": "TIMESTAMP",
}


class QueryError(Exception):
    """The database refused the export's query."""


def sql_answers(model, text, dialect, storage=None, **options):
    """The model's answer to each row of a CSV text. `options` are those of `run`."""
    return run(dtree.export_sql(model, dialect), text, dialect, storage, **options)


def run(expression, text, dialect, storage=None, *, types=None, setup=(), delimiter=","):
    """`storage` is how columns are declared, apart from those in `types`:

    - "text" keeps every cell as it is written, as SQLite's .import does. It is SQLite's default.
    - "typed" gives each column the type that all its cells fit, and makes empty cells NULL.
    - "float4" is the same, with 4-byte floats.
    """
    storage = storage or ("text" if dialect == "sqlite" else "typed")
    header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    quote, mark = "`" if dialect == "mysql" else '"', "?" if dialect == "sqlite" else "%s"
    declared, columns = ["row_position INTEGER"], [range(len(rows))]
    for position, name in enumerate(header):
        cells = [row[position] if position < len(row) else "" for row in rows]
        kind = (types or {}).get(name) or _type(cells, dialect, storage)
        declared.append(f"{quote}{name.replace(quote, quote * 2)}{quote} {kind}")
        if storage != "text":
            truths = {"true": "1", "false": "0"} if kind == "BOOLEAN" else {}
            cells = [truths.get(cell.lower(), cell) or None for cell in cells]
        columns.append(cells)
    with connect(dialect) as database, closing(database.cursor()) as cursor:
        for statement in setup:
            cursor.execute(statement)
        cursor.execute(f"CREATE TEMPORARY TABLE t ({', '.join(declared)})")
        marks = ", ".join([mark] * len(columns))
        cursor.executemany(f"INSERT INTO t VALUES ({marks})", [*zip(*columns, strict=True)])
        try:
            cursor.execute(f"SELECT {expression} FROM t ORDER BY row_position")
            answers = [answer for (answer,) in cursor.fetchall()]
        except (sqlite3.Error, psycopg.Error, pymysql.Error) as error:
            raise QueryError(str(error)) from error
    return [float(answer) if isinstance(answer, Decimal) else answer for answer in answers]


def _type(cells, dialect, storage):
    filled = [cell for cell in cells if cell]
    fitting = (k for p, k in _TYPES.items() if all(re.fullmatch(p, c, re.I | re.A) for c in filled))
    kind = "TEXT" if storage == "text" or not filled else next(fitting, "TEXT")
    if kind == "DOUBLE PRECISION" and storage == "float4":
        return "FLOAT4"
    own = {"TEXT": f"VARCHAR({max(map(len, cells), default=0) + 1})", "TIMESTAMP": "DATETIME(6)"}
    return own.get(kind, kind) if dialect == "mysql" else kind


@contextmanager
def connect(dialect):
    if dialect == "sqlite":
        database = sqlite3.connect(":memory:")
    else:
        variable = f"DTREE_TEST_{dialect.upper()}"
        address = os.environ.get(variable)
        require(address, f"The {dialect} server that .ci/with-databases names in {variable}")
        if dialect == "postgresql":
            database = psycopg.connect(address)
        else:
            at = urlsplit(address)
            login = {"user": at.username, "password": at.password, "database": at.path[1:]}
            database = pymysql.connect(host=at.hostname, port=at.port, **login)
    with closing(database):
        yield database
