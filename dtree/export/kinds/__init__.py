"""The catalogue of the kinds of question that exports know. A new one is a class and a line."""

from typing import Any

from dtree.errors import DataError
from dtree.export.kinds.base import QuestionKind
from dtree.export.kinds.clauses import RuleKind, VoteKind
from dtree.export.kinds.grouped import ConceptsKind, IntervalsKind
from dtree.export.kinds.oblique import Hyperplanes, NearestMeans
from dtree.export.kinds.plain import CategoriesKind, ThresholdKind
from dtree.tree.concepts import Concepts
from dtree.tree.hyperplane import Hyperplane
from dtree.tree.intervals import Intervals
from dtree.tree.nearest_mean import NearestMean
from dtree.tree.questions import Categories, Question, Threshold
from dtree.tree.rule_list import RuleApplies
from dtree.tree.vote import Vote

QUESTION_KINDS: dict[type[Question], QuestionKind[Any]] = {
    Threshold: ThresholdKind(),
    Categories: CategoriesKind(),
    Intervals: IntervalsKind(),
    Concepts: ConceptsKind(),
    Hyperplane: Hyperplanes(),
    NearestMean: NearestMeans(),
    RuleApplies: RuleKind(),
    Vote: VoteKind(),
}


def kind_of(question: Question) -> QuestionKind[Any]:
    if type(question) not in QUESTION_KINDS:
        raise DataError(f"This export cannot express a tree with {type(question).__name__} tests.")
    return QUESTION_KINDS[type(question)]
