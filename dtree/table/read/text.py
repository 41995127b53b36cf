"""Bytes to text, and the refusal of text that is plainly not a table."""

import re

import chardet

from dtree.errors import DataError

SUPPORTED = "Use CSV, TSV, space-separated text, XLSX, XLS, ARFF, Orange .tab or Parquet."
_NOT_TABLES = {
    rb"%PDF-": "a PDF document",
    rb"(?i:<!doctype|<html|<\?xml|<table|<svg)": "a web page or XML",
    rb'\{\s*"|\[\s*[\[{]': "JSON",
    rb"\{\\rtf": "an RTF document",
    rb"version https://git-lfs": "a Git LFS pointer to the real file",
}


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding it was read in."""
    encoding = encoding or chardet.detect(data, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise DataError(f"The file is binary data, not a table. {SUPPORTED}")
    try:
        return data.decode(encoding), encoding
    except LookupError:
        raise DataError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DataError(f"Line {line:,} is not valid {encoding}. Choose the encoding.") from None


def tidy(text: str) -> bytes:
    """The text as UTF-8, with every line ending in a line feed."""
    data = text.lstrip("\ufeff").removesuffix("\x1a").encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.startswith(b"```"):  # the fence around a table copied from a web page
        data = data.partition(b"\n")[2].rstrip().removesuffix(b"```")
    if not data or data.isspace():
        raise DataError("The file is empty.")
    if (nul := data.find(b"\x00")) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise DataError(f"Line {line:,} holds binary data, not text. {SUPPORTED}")
    start = data[:1000].lstrip()
    for pattern, what in _NOT_TABLES.items():
        if re.match(pattern, start):
            raise DataError(f"The file is {what}, not a table. {SUPPORTED}")
    return data if data.endswith(b"\n") else data + b"\n"
