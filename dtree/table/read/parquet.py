"""Parquet, whose columns bring their own types."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from dtree.table.read.cells import RawColumn, RawTable, trim
from dtree.table.read.options import ReadOptions
from dtree.table.read.size import check_bytes, check_shape
from dtree.wording import quote


def read_parquet(data: bytes, options: ReadOptions) -> RawTable:
    metadata = pyarrow.parquet.read_metadata(pa.BufferReader(data))
    check_shape(metadata.num_rows, metadata.num_columns)
    groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
    check_bytes(sum(group.total_byte_size for group in groups), "Unpacked, the file")
    schema = metadata.schema.to_arrow_schema()
    # Text is loaded as a dictionary, so its full size is known before it is spelled out.
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    stored = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=flat).read()
    stored.validate(full=True)
    check_bytes(sum(map(_text_bytes, stored.columns)), "Unpacked, the file")
    used = replace(options, header=True, separator=None, encoding=None)
    table = RawTable([], "Parquet", used)
    for field, chunks in zip(schema, stored.columns, strict=True):
        if field.name.startswith("__index_level_"):
            table.notes.append("Left out the row index that pandas saved.")
        elif pa.types.is_nested(field.type):
            table.notes.append(f"Left out column {quote(field.name)}: its cells hold lists.")
        else:
            table.columns.append(_column(field, chunks.combine_chunks(), table.notes))
    return table


def _text_bytes(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return 0
    lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


def _column(field: pa.Field, cells: pa.Array, notes: list[str]) -> RawColumn:
    kind = cells.type
    if pa.types.is_integer(kind) and kind != pa.uint64():
        return RawColumn(field.name, cells.cast(pa.int64()))
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or kind == pa.uint64():
        return RawColumn(field.name, cells.cast(pa.float64(), safe=False))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        if getattr(kind, "tz", None):
            notes.append(f"Column {quote(field.name)}: times were converted to UTC.")
        return RawColumn(field.name, cells.cast(pa.timestamp("us"), safe=False))
    if pa.types.is_boolean(kind):
        cells = pc.if_else(cells, "True", "False")
    try:
        texts = trim(cells.cast(pa.string()).fill_null(""))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        notes.append(f"Column {quote(field.name)}: its binary values were read as missing.")
        texts = pa.repeat("", len(cells))
    if pa.types.is_dictionary(field.type) and pa.types.is_dictionary(kind):
        labels = trim(cells.dictionary.cast(pa.string())).to_pylist()
        return RawColumn(field.name, texts, "category", tuple(labels))
    return RawColumn(field.name, texts)
