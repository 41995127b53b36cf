"""Any real table in, a typed DataFrame out.

formats.py picks a format's reader, which yields a grid or named columns of cells (cells.py);
grid.py finds the table in a grid, and columns.py gives each column its type.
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
