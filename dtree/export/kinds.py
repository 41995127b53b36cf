"""What the exports know about each kind of question. A new kind is a class and a line below."""

from abc import ABC, abstractmethod
from math import inf
from typing import Any, Generic, Protocol, TypeVar

from dtree.errors import DataError
from dtree.export import fields
from dtree.learners.estimator import Estimator
from dtree.learners.forest import Forest
from dtree.learners.single_tree import TreeEstimator
from dtree.table.schema import Schema
from dtree.tree.questions import Categories, Question, Threshold
from dtree.tree.tree import Tree

Q = TypeVar("Q", bound=Question)
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799  # of the years 1 and 9999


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


class _Thresholds(QuestionKind[Threshold]):
    name = "threshold"

    def store(self, question: Threshold) -> dict[str, Any]:
        return {"threshold": None if question.threshold == inf else question.threshold}

    def restore(self, saved: dict[str, Any], feature: int, blank: int, schema: Schema) -> Threshold:
        column = schema.features[feature]
        fields.require(not column.is_nominal, "a threshold is put to a column of categories")
        if fields.get(saved, "threshold", object) is None:
            return Threshold(feature, inf, blank)
        bounds = (_FIRST_SECOND, _LAST_SECOND) if column.kind == "date" else (-inf, inf)
        return Threshold(feature, fields.number(saved, "threshold", *bounds), blank)

    def tests(self, question: Threshold, language: Language) -> list[str | None]:
        if question.threshold == inf:
            return [language.known(question.feature), None]
        return [language.compare(question.feature, s, question.threshold) for s in ("<=", ">")]


class _Categories(QuestionKind[Categories]):
    name = "categories"

    def store(self, question: Categories) -> dict[str, Any]:
        return {"groups": [[int(code) for code in group] for group in question.groups]}

    def restore(
        self, saved: dict[str, Any], feature: int, blank: int, schema: Schema
    ) -> Categories:
        groups = fields.list_of(saved, "groups", list)
        codes = [code for group in groups for code in group]
        size = len(schema.features[feature].categories)
        known = all(type(code) is int and 0 <= code < size for code in codes)
        fields.require(known, "a branch names a category that its column lacks")
        fields.require(len(set(codes)) == len(codes), "a category has two branches")
        reached = all(group or branch == blank for branch, group in enumerate(groups))
        fields.require(reached, "a branch has no category")
        return Categories(feature, tuple(map(tuple, groups)), blank)

    def tests(self, question: Categories, language: Language) -> list[str | None]:
        return [language.among(question.feature, g) if g else None for g in question.groups]

    def no_branch(self, question: Categories, language: Language) -> str:
        return language.among(question.feature, tuple(sorted(question.branch_of)), negate=True)


QUESTION_KINDS: dict[type[Question], QuestionKind[Any]] = {
    Threshold: _Thresholds(),
    Categories: _Categories(),
}


def kind_of(question: Question) -> QuestionKind[Any]:
    if type(question) not in QUESTION_KINDS:
        raise DataError(f"This export cannot express a tree with {type(question).__name__} tests.")
    return QUESTION_KINDS[type(question)]


def require_number(schema: Schema, feature: int, export: str) -> None:
    if (column := schema.features[feature]).kind != "number":
        raise DataError(f'{export} export cannot do sums with the {column.kind} "{column.name}".')


def is_plain_tree(estimator: type[Estimator]) -> bool:
    """Whether its Tree alone gives its answers, unlike a forest's or one with linear leaves."""
    return issubclass(estimator, TreeEstimator) and estimator.outputs is TreeEstimator.outputs


def tree_of(model: Estimator, export: str) -> Tree:
    if isinstance(model, Forest):
        raise DataError(
            f"{export} export shows one tree, and this forest has {model.n_estimators:,} trees. "
            "Export one of them (model.estimators_[0] in Python, --member 1 with dtree fit), "
            "or save the whole forest as a JSON model."
        )
    if not (isinstance(model, TreeEstimator) and is_plain_tree(type(model))):
        raise DataError(
            f"{export} export needs one tree with one answer at each leaf, "
            f"which a {type(model).__name__} is not."
        )
    return model.tree
