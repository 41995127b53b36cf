"""What an export must know about a kind of question."""

from abc import ABC, abstractmethod
from typing import Any, Generic, Protocol, TypeVar

from dtree.errors import DataError
from dtree.table.schema import Schema
from dtree.tree.questions import Question

Q = TypeVar("Q", bound=Question)


class Language(Protocol):
    """Writes conditions in Python or SQL. Only `blank` holds for a blank."""

    name: str

    def blank(self, feature: int) -> str: ...
    def known(self, feature: int) -> str: ...
    def compare(self, feature: int, sign: str, value: float) -> str: ...
    def among(self, feature: int, codes: tuple[int, ...], negate: bool = False) -> str: ...
    def either(self, tests: list[str]) -> str: ...
    def all_of(self, tests: list[str]) -> str: ...
    def number(self, feature: int) -> str: ...
    def points(self, test: str, amount: int) -> str: ...


class QuestionKind(ABC, Generic[Q]):
    name: str  # saved models store it, so rename none

    @abstractmethod
    def store(self, question: Q) -> dict[str, Any]:
        """Its JSON fields, apart from `feature` and `blank`."""

    @abstractmethod
    def restore(self, saved: dict[str, Any], feature: int, blank: int, schema: Schema) -> Q:
        """The question again. `saved` is untrusted: read it through `fields`."""

    def tests(self, question: Q, language: Language) -> list[str | None]:
        """For each branch, when a row with no blank in `features` takes it; None for never."""
        raise DataError(f"{language.name} export cannot express a tree with {self.name} tests.")

    def no_branch(self, question: Q, language: Language) -> str | None:
        """When a known value has no branch; None for never."""
        return None


def require_number(schema: Schema, feature: int, export: str) -> None:
    if (column := schema.features[feature]).kind != "number":
        raise DataError(f'{export} export cannot do sums with the {column.kind} "{column.name}".')
