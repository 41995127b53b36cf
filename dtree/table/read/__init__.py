"""Any real table in, a typed DataFrame out.

formats.py picks a format's reader, which yields named columns of cells (cells.py);
columns.py then makes each one numbers, dates or categories.
"""

from dtree.table.read.options import COLUMN_TYPES, ColumnType, Reading, ReadOptions
from dtree.table.read.reader import read_pasted, read_source, read_table

__all__ = [
    "COLUMN_TYPES",
    "ColumnType",
    "ReadOptions",
    "Reading",
    "read_pasted",
    "read_source",
    "read_table",
]
