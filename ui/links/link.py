"""What a link holds, and how its values are spelt."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ui import choices
from ui.choices import Choice
from ui.compare.contenders import Contender
from ui.labs import LABS
from ui.settings import Settings

LAB = Choice("lab", "labs", "lab", {name: name for name in LABS})
LAB_DATA = Choice("lab_data", "labs", "lab_data", {"lab": False, "sidebar": True})
CHOICES = {
    choice.key: choice
    for choice in (
        choices.EXPLORE_TAB,
        choices.TREE_DETAIL,
        choices.TREE_ROWS,
        choices.DATA_TAB,
        choices.GROW_MODE,
        choices.TUNE_TAB,
        LAB,
        LAB_DATA,
    )
}

OWN_TABLE = "own"  # stands where a bundled table's name would, and says nothing of the upload
ORDER = "order."  # and a column's name make the key of that column's order
SET_APART = "max_depth", "random_state"  # knobs that travel as "depth" and "seed"
LARGEST = 2**31 - 1
_WORDS = {"none": None, "true": True, "false": False}


@dataclass(frozen=True)
class Link:
    settings: Settings = field(default_factory=Settings)
    views: Mapping[str, str] = field(default_factory=dict)  # by `Choice.key`
    contenders: tuple[Contender, ...] | None = None  # None is the usual ones
    pair: tuple[str, ...] = ()  # the letters of the two side by side; "" is the usual one
    lesson: str | None = None


def spell(value: Any) -> str:
    return str(value).lower()


def parse(text: str) -> Any:
    """The reverse of `spell`. 1 and 1.0 stay apart: to a knob, one is a count and one a share."""
    if text in _WORDS:
        return _WORDS[text]
    for kind in (int, float):
        try:
            number = kind(text)
        except ValueError:
            continue
        return number if abs(number) <= LARGEST else text  # NaN and infinity fail this too
    return text
