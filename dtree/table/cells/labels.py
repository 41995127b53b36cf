"""Which of the known labels a cell stands for."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from unicodedata import normalize

from dtree.table.cells.blanks import BLANKS, NULL_WORDS, text_of

_SPARE_SPACE = re.compile(r"(?<!\d) | (?!\d)|[\u200b\ufeff]")
_CODE = re.compile(r"[-+]?\d{1,15}([.,]\d{1,2}|\.\d+)?")


def fold(text: str) -> str:
    """Without letter case or spacing. But "1 23" is not "12 3"."""
    return _SPARE_SPACE.sub("", " ".join(normalize("NFKC", text).lower().split()))


def label_key(text: str) -> str:
    """The same for texts that read alike: Paris and paris., 02 and 2.0, TRUE and 1."""
    key = fold(text).removesuffix(".").strip("'")
    if _CODE.fullmatch(key):
        return str(float(key.replace(",", ".")) + 0)
    return {"true": "1.0", "false": "0.0"}.get(key, key)


def label_reader(
    labels: Iterable[str], aliases: Iterable[tuple[str, str]] = (), missing: Iterable[str] = ()
) -> Callable[[object], str | None]:
    """A function from a cell to its label: None for a blank, and its own text if it is new."""
    known = {label: label for label in labels}
    exact = {**dict.fromkeys(missing), **dict(aliases), **known}
    alike: dict[str, str | None] = {}

    def read(cell: object) -> str | None:
        if (text := text_of(cell)) is None:
            return None
        if text in exact or (text := text.strip()) in exact:
            return exact[text]
        if text in BLANKS:
            return None
        if not alike:  # left until needed, as there may be a million labels
            uses = Counter(map(label_key, known))
            alike.update({key: label for label in known if uses[key := label_key(label)] == 1})
        return alike.get(label_key(text), None if text.lower() in NULL_WORDS else text)

    return read
