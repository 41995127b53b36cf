"""What the columns of a table are called and what they hold."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal

import numpy as np

from dtree.table.spelling import Spelling

Task = Literal["classification", "regression"]

EPOCH = datetime(1970, 1, 1)
SECONDS_PER_DAY = 86_400
UNSEEN = -1  # the code of a category or class that training never met


def label(value: Any) -> str:
    """A value as people write it: 3.0 is "3", and other numbers keep every digit."""
    if isinstance(value, float | np.floating):
        return str(value + 0).removesuffix(".0")
    return str(value)


@dataclass(frozen=True)
class Feature:
    """One column. Encoded, a date is seconds since 1970 and a category is its position."""

    name: str
    kind: Literal["number", "date", "category"] = "number"
    categories: tuple[Any, ...] = ()
    ordered: bool = False  # whether the categories have a rank, as S < M < L
    spelling: Spelling = field(default_factory=Spelling)

    @property
    def is_nominal(self) -> bool:
        return self.kind == "category"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(label, self.categories))

    def format(self, value: float) -> str:
        """An encoded value as text."""
        if np.isnan(value):
            return "blank"
        if self.is_nominal:
            return "an unseen value" if value == UNSEEN else self.labels[int(value)]
        if self.kind == "date" and np.isfinite(value):
            return str(EPOCH + timedelta(seconds=float(value))).removesuffix(" 00:00:00")
        return label(float(value))


@dataclass(frozen=True)
class Schema:
    """The features and target of a model. `classes` is empty for regression."""

    features: tuple[Feature, ...]
    target: str = "y"
    classes: tuple[Any, ...] = ()
    named: bool = False  # whether the names came from a DataFrame, and so must be matched

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def class_labels(self) -> tuple[str, ...]:
        return tuple(map(label, self.classes))

    @cached_property
    def numeric(self) -> list[int]:
        """Positions of the ordered features: numbers and dates."""
        return [i for i, feature in enumerate(self.features) if not feature.is_nominal]

    @cached_property
    def nominal(self) -> list[int]:
        return [i for i, feature in enumerate(self.features) if feature.is_nominal]
