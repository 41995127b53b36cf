"""Refuse input that is past a limit, before the work of reading it."""

from dtree.errors import DataError
from dtree.table import limits


def check_bytes(n_bytes: int, what: str = "The file") -> None:
    if n_bytes > limits.MAX_BYTES:
        raise DataError(
            f"{what} is over the limit of {limits.MAX_MEGABYTES} MB. Keep fewer rows or columns."
        )


def check_shape(n_rows: int, n_columns: int, spare_rows: int = 0) -> None:
    """`spare_rows` allows for a title, a header and notes that are not yet told from the data."""
    if n_columns > limits.MAX_COLUMNS:
        raise DataError(
            f"The table has {n_columns:,} columns; the limit is {limits.MAX_COLUMNS:,}."
        )
    if n_rows > limits.MAX_ROWS + spare_rows:
        raise DataError(
            f"The table has more than {limits.MAX_ROWS:,} rows, which is the limit. Use a sample."
        )
    if n_rows * n_columns > limits.MAX_CELLS:
        raise DataError(
            f"Unpacked, {n_rows:,} rows by {n_columns:,} columns are over the limit of "
            f"{limits.MAX_MEGABYTES} MB. Keep fewer rows or columns."
        )
