"""The largest table dtree accepts."""

MAX_BYTES = 200 * 1024 * 1024
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CLASSES = 200

MAX_MEGABYTES = MAX_BYTES // 1024**2
# As many as the largest CSV can fill, at one digit and one comma a cell.
MAX_CELLS = MAX_BYTES // 2

LIMITS_SENTENCE = (
    f"Up to {MAX_MEGABYTES} MB (unpacked too), {MAX_ROWS:,} rows, "
    f"{MAX_COLUMNS:,} columns and {MAX_CLASSES} classes."
)
